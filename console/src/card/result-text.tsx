import { Paper, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { t } from '../i18n/i18n.ts';
import { inWords } from '../ui/names.ts';
import { Literal, RECORD_ID, RecordLink } from '../ui/record-text.tsx';
import classes from './card.module.css';

/** What the model reads. Runs of tab-separated lines are drawn as tables. */
export function ResultText({ text }: { text: string }): ReactNode {
  const blocks: string[][][] = [];
  for (const cells of text.split('\n').map((line) => line.split('\t'))) {
    const block = blocks.at(-1);
    if (block?.[0]?.length === cells.length) block.push(cells);
    else blocks.push([cells]);
  }
  return (
    <Stack gap="xs">
      {[...blocks.entries()].map(([at, rows]) =>
        rows.length > 1 && rows.every((cells) => cells.length > 1) ? (
          <Rows key={at} rows={rows} />
        ) : (
          <Text key={at} size="sm">
            <Literal>{rows.map((cells) => cells.join('\t')).join('\n')}</Literal>
          </Text>
        ),
      )}
    </Stack>
  );
}

function Rows({ rows: [headings = [], ...rows] }: { rows: string[][] }): ReactNode {
  return (
    <Paper component="section" withBorder radius="md" className={classes.scroll} tabIndex={0} aria-label={t('Result')}>
      <table className={classes.table}>
        <thead>
          <tr>
            {[...headings.entries()].map(([column, heading]) => (
              <th key={column} scope="col">
                {inWords(heading)}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {[...rows.entries()].map(([at, cells]) => (
            <tr key={at}>
              {[...cells.entries()].map(([column, cell]) => (
                <td key={column}>
                  {RECORD_ID.exec(cell)?.[0] === cell ? <RecordLink id={cell} /> : <Literal>{unquoted(cell)}</Literal>}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Paper>
  );
}

/** A cell that holds a tab or a line break is written as a JSON string. */
function unquoted(cell: string): string {
  try {
    return cell.startsWith('"') ? JSON.parse(cell) : cell;
  } catch {
    return cell;
  }
}
