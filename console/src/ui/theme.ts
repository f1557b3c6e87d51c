import { type CSSVariablesResolver, createTheme, type MantineColorsTuple } from '@mantine/core';

const shades = (list: string): MantineColorsTuple => list.split(' ') as unknown as MantineColorsTuple;

/** Pine is for what is safe or done, brass for what waits for a person, red for what went wrong. */
const colors = {
  pine: shades('#edf6f1 #d9ece2 #b2d9c6 #86c4a7 #5cab89 #3d9070 #2a755b #1c5a48 #164839 #10362b'),
  brass: shades('#fcf5e8 #f8e9cc #f1d49f #e9b872 #dca04a #c4842a #a06618 #845212 #6b410f #52310b'),
  red: shades('#fdf1ee #fadfd9 #f5bfb4 #ee9a8a #e37461 #d15340 #b93e2d #a03223 #84291d #661f16'),
  blue: shades('#eff4fa #dde8f4 #bcd1e9 #97b8dc #719ccb #5081b6 #3b699c #2f5683 #27466a #1e3651'),
  gray: shades('#f7f5ef #f0ede5 #e7e3d9 #dcd8cc #c4c0b3 #8c8a80 #62645c #4a4d47 #31352f #1c211e'),
  dark: shades('#e9ebe6 #c6cbc4 #a2aaa2 #7c857d #39423d #2b332f #212825 #1a201d #131816 #0e1210'),
};

const sans = '"Instrument Sans Variable", system-ui, sans-serif';

export const theme = createTheme({
  colors: { ...colors, green: colors.pine, yellow: colors.brass, orange: colors.brass },
  primaryColor: 'pine',
  primaryShade: { light: 7, dark: 6 },
  black: colors.gray[9],
  fontFamily: sans,
  fontFamilyMonospace: 'ui-monospace, "SF Mono", Menlo, Consolas, "Liberation Mono", monospace',
  fontSizes: { xs: '0.78rem', sm: '0.875rem', md: '0.9375rem', lg: '1.0625rem', xl: '1.25rem' },
  headings: {
    fontFamily: sans,
    fontWeight: '600',
    sizes: {
      h1: { fontSize: '1.75rem', lineHeight: '1.2' },
      h2: { fontSize: '1.125rem', lineHeight: '1.35' },
      h3: { fontSize: '1rem', lineHeight: '1.4' },
      h4: { fontSize: '0.9375rem', lineHeight: '1.4' },
    },
  },
  radius: { xs: '4px', sm: '6px', md: '8px', lg: '14px', xl: '20px' },
  defaultRadius: 'md',
  cursorType: 'pointer',
  respectReducedMotion: true,
  components: {
    Paper: { defaultProps: { radius: 'lg' } },
    Card: { defaultProps: { radius: 'lg', withBorder: true, padding: 'lg' } },
    Badge: { defaultProps: { variant: 'light', radius: 'sm', tt: 'none', fw: 600, lts: 0, fz: 'xs', px: 8 } },
    Checkbox: { defaultProps: { radius: 'xs' } },
    Modal: { defaultProps: { centered: true, radius: 'lg', padding: 'lg' } },
    Menu: { defaultProps: { shadow: 'md', withInitialFocusPlaceholder: false } },
    Table: { defaultProps: { verticalSpacing: 'sm', horizontalSpacing: 'md' } },
  },
});

/** In the dark, a tint is a light shade seen through, since a darkened one sinks into the page. */
const darkTints = Object.entries(theme.colors ?? {}).flatMap(([name, shade]) => [
  [`--mantine-color-${name}-light`, `${shade?.[4]}2b`],
  [`--mantine-color-${name}-light-hover`, `${shade?.[4]}40`],
  [`--mantine-color-${name}-light-color`, shade?.[2]],
]);

/** Each is dark enough, or light enough, to be read on any of the surfaces. */
export const cssVariables: CSSVariablesResolver = () => ({
  variables: {},
  light: {
    '--mantine-color-dimmed': colors.gray[6],
    '--mantine-color-placeholder': '#6f7168',
    '--mantine-color-error': colors.red[7],
    '--mantine-color-default-border': colors.gray[3],
  },
  dark: {
    ...Object.fromEntries(darkTints),
    '--mantine-color-dimmed': colors.dark[2],
    '--mantine-color-placeholder': '#939b93',
    '--mantine-color-error': colors.red[3],
    '--mantine-color-disabled': colors.dark[5],
    '--mantine-color-anchor': colors.pine[3],
  },
});
