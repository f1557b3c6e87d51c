import { Button, Paper, Table } from '@mantine/core';
import type { UseInfiniteQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { t } from '../i18n/i18n.ts';
import { Failure, Loading } from './states.tsx';

export interface Column<Row> {
  heading: string;
  cell(row: Row): ReactNode;
  numeric?: true;
}

interface TableProps<Row> {
  label: string;
  columns: Column<Row>[];
  keyOf(row: Row): string | number;
}

/** On a narrow screen it scrolls sideways within its frame. */
export function DataTable<Row>({ label, columns, rows, keyOf }: TableProps<Row> & { rows: Row[] }): ReactNode {
  return (
    <Paper withBorder role="group" aria-label={label} tabIndex={0} pos="relative" style={{ overflowX: 'auto' }}>
      <Table miw={columns.length * 140} verticalSpacing="xs">
        <Table.Thead>
          <Table.Tr>
            {columns.map(({ heading, numeric }) => (
              <Table.Th key={heading} scope="col" ta={numeric && 'right'}>
                {heading}
              </Table.Th>
            ))}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {rows.map((row) => (
            <Table.Tr key={keyOf(row)}>
              {columns.map(({ heading, cell, numeric }) => (
                <Table.Td key={heading} ta={numeric && 'right'}>
                  {cell(row)}
                </Table.Td>
              ))}
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
    </Paper>
  );
}

export const PAGE_SIZE = 50;

/** The paging options of a list that takes the last key of one page as `before` for the next. */
export function pagedBy<Row>(keyOf: (row: Row) => string | number): {
  initialPageParam: string | undefined;
  getNextPageParam(page: Row[]): string | undefined;
} {
  return {
    initialPageParam: undefined,
    getNextPageParam(page) {
      const last = page[PAGE_SIZE - 1];
      return last && String(keyOf(last));
    },
  };
}

interface PagedProps<Row> extends TableProps<Row> {
  query: UseInfiniteQueryResult<{ pages: Row[][] }>;
  empty: ReactNode;
}

export function PagedTable<Row>({ query, empty, ...table }: PagedProps<Row>): ReactNode {
  const rows = query.data?.pages.flat();
  if (query.isPending) return <Loading />;
  return (
    <>
      {rows && (rows.length > 0 ? <DataTable {...table} rows={rows} /> : empty)}
      <Failure error={query.error} retry={query.refetch} />
      {query.hasNextPage && (
        <Button variant="default" mx="auto" loading={query.isFetchingNextPage} onClick={() => query.fetchNextPage()}>
          {t('Show older')}
        </Button>
      )}
    </>
  );
}
