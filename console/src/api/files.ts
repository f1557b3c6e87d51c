import { json, type ReplyOf, request } from './client.ts';

export function uploadFile(file: File): Promise<ReplyOf<'uploadFile'>> {
  const path = `/api/files?${new URLSearchParams({ name: file.name })}`;
  return json(request(path, { method: 'POST', headers: { 'Content-Type': 'application/octet-stream' }, body: file }));
}
