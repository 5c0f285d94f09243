// Draws a plot with ECharts, in the page or as a file.
import { LineChart, ScatterChart } from 'echarts/charts';
import {
  DataZoomComponent,
  GridComponent,
  LegendComponent,
  MarkLineComponent,
  TitleComponent,
  TooltipComponent,
} from 'echarts/components';
import { init, use, type EChartsCoreOption } from 'echarts/core';
import { SVGRenderer } from 'echarts/renderers';
import { colourOf, type Axis, type Plot, type Point, type Series } from './series';

use([
  LineChart,
  ScatterChart,
  DataZoomComponent,
  GridComponent,
  LegendComponent,
  MarkLineComponent,
  TitleComponent,
  TooltipComponent,
  SVGRenderer,
]);

const INK = 'currentColor';
const GRID_LINE = { color: INK, opacity: 0.15 };
export const DASHES: number[][] = [[], [8, 5], [2, 4], [12, 4, 2, 4]];
const SYMBOLS = ['emptyCircle', 'emptyRect', 'emptyTriangle', 'emptyDiamond'];
/** Later markers are smaller, so that each shows inside the one under it. */
const SYMBOL_SIZES = [11, 8, 6, 4];
const SAVED = { width: 720, title: 40, legendLine: 22 };

const figure = (value: number) => String(Number(value.toPrecision(4)));

function seriesOption({ name, style, points, mark }: Series): object {
  const color = colourOf(style);
  const variant = style % DASHES.length;
  const common = { name, data: points, itemStyle: { color }, emphasis: { disabled: true } };
  const dashes = { color, type: variant === 0 ? 'solid' : DASHES[variant] };
  switch (mark) {
    case 'dots':
      return { ...common, type: 'scatter', symbolSize: 5, itemStyle: { color, opacity: 0.6 } };
    case 'bars':
      return {
        ...common,
        type: 'line',
        step: 'end',
        showSymbol: false,
        lineStyle: { color, width: 1.2 },
        areaStyle: { color, opacity: 0.3 },
      };
    case 'faint':
      return {
        ...common,
        type: 'line',
        showSymbol: false,
        lineStyle: { ...dashes, width: 1.2, opacity: 0.6 },
      };
    case 'interval':
      return {
        ...common,
        type: 'line',
        symbol: 'circle',
        showAllSymbol: true,
        symbolSize: (_: Point, { dataIndex }: { dataIndex: number }) => (dataIndex === 1 ? 8 : 3),
        lineStyle: { color, width: 2 },
      };
    default:
      return {
        ...common,
        type: 'line',
        symbol: SYMBOLS[variant],
        symbolSize: SYMBOL_SIZES[variant],
        showAllSymbol: true,
        lineStyle: { ...dashes, width: 2 },
      };
  }
}

function axisOption({ title, labels }: Axis, labelWidth: number): object {
  const common = {
    name: title,
    nameLocation: 'middle',
    nameGap: 26,
    nameTextStyle: { color: INK },
    axisLine: { onZero: false, lineStyle: GRID_LINE },
    axisTick: { show: false },
    splitLine: { lineStyle: GRID_LINE },
  };
  return labels
    ? {
        ...common,
        type: 'category',
        data: labels,
        axisLabel: {
          color: INK,
          interval: 0,
          width: labelWidth,
          overflow: 'break',
          lineHeight: 14,
        },
      }
    : {
        ...common,
        type: 'value',
        scale: true,
        splitNumber: 4,
        axisLabel: { color: INK, hideOverlap: true, formatter: figure },
      };
}

/** What lies at the pointer, as plain text: no name is ever read as markup. */
function describe(
  { series, x, y }: Plot,
  hovered: { seriesIndex: number; value: Point }[],
): string {
  const lines = hovered.map(({ seriesIndex, value }) => {
    const { name, mark, points } = series[seriesIndex];
    if (mark !== 'interval')
      return `${name || y.title}${mark === 'faint' ? ', training' : ''}: ${figure(value[1])}`;
    const along = y.labels ? 0 : 1;
    const [low, middle, high] = points.map((point) => figure(point[along]));
    return `${name}: ${middle} [${low}, ${high}]`;
  });
  const [{ value }] = hovered;
  const place = y.labels ? [] : [`${x.title}: ${x.labels?.[value[0]] ?? figure(value[0])}`];
  return [...place, ...new Set(lines)].join('\n');
}

function optionOf(plot: Plot, width: number): EChartsCoreOption {
  const { x, y, series, rules = [] } = plot;
  const markLine = {
    silent: true,
    symbol: 'none',
    lineStyle: { color: INK, type: 'dashed' },
    label: { color: INK, position: 'insideEndTop', formatter: '{b}' },
    data: rules.map(({ at, label }) => ({ xAxis: at, name: label })),
  };
  // An unseen point keeps each rule within the axis.
  const [, level = 0] = series.at(0)?.points.at(0) ?? [];
  const ruled = {
    type: 'scatter',
    symbolSize: 0,
    silent: true,
    tooltip: { show: false },
    data: rules.map(({ at }) => [at, level]),
    markLine,
  };
  return {
    animation: false,
    textStyle: { fontFamily: 'sans-serif' },
    grid: { left: 8, right: 16, top: 10, bottom: 6, outerBoundsMode: 'same' },
    xAxis: axisOption(x, (0.7 * width) / (x.labels?.length ?? 1)),
    yAxis: { ...axisOption(y, 0.35 * width), inverse: !!y.labels },
    series: [...series.map(seriesOption), ruled],
  };
}

export const heightOf = ({ y }: Plot): number => (y.labels ? 64 + 44 * y.labels.length : 230);

export function createChart(element: HTMLElement, onZoom: (isZoomed: boolean) => void) {
  const chart = init(element, undefined, { renderer: 'svg' });
  const observer = new ResizeObserver(() => chart.resize());
  observer.observe(element);
  chart.on('datazoom', () => {
    const [{ start, end }] = chart.getOption().dataZoom as Record<'start' | 'end', number>[];
    onZoom(end - start < 100);
  });
  const zoom = (start: number, end: number) =>
    chart.dispatchAction({ type: 'dataZoom', start, end });
  return {
    /** Keeps the zoom. */
    show(plot: Plot, width: number): void {
      const tooltip = {
        trigger: plot.series.some(({ mark }) => mark === 'dots') ? 'item' : 'axis',
        axisPointer: { axis: plot.y.labels ? 'y' : 'x' },
        renderMode: 'richText',
        confine: true,
        textStyle: { fontSize: 12 },
        formatter: (hovered: Parameters<typeof describe>[1]) => describe(plot, [hovered].flat()),
      };
      const dataZoom = [
        {
          type: 'inside',
          zoomOnMouseWheel: 'ctrl',
          filterMode: plot.y.labels ? 'none' : 'weakFilter',
          preventDefaultMouseMove: false,
        },
      ];
      chart.setOption({ ...optionOf(plot, width), tooltip, dataZoom }, { replaceMerge: 'series' });
    },
    /** Halves what is shown, towards the right, where curves flatten. */
    zoomIn(): void {
      const [{ start, end }] = chart.getOption().dataZoom as Record<'start' | 'end', number>[];
      zoom((start + end) / 2, end);
    },
    resetZoom: () => zoom(0, 100),
    dispose(): void {
      observer.disconnect();
      chart.dispose();
    },
  };
}

/** A file that stands by itself, with the title, the axes and a legend. `note` goes into its description. */
export function svgOf(plot: Plot, title: string, note = ''): string {
  const { width } = SAVED;
  const names = plot.y.labels
    ? []
    : [...new Set(plot.series.map(({ name }) => name).filter(Boolean))];
  const legendHeight =
    SAVED.legendLine *
    Math.ceil(names.reduce((sum, { length }) => sum + 50 + 7 * length, 0) / (0.8 * width));
  const height = SAVED.title + 1.4 * heightOf(plot) + legendHeight;
  const chart = init(null, undefined, { renderer: 'svg', ssr: true, width, height });
  chart.setOption({
    ...optionOf(plot, width),
    backgroundColor: '#fff',
    title: {
      text: title,
      left: 8,
      top: 8,
      textStyle: { fontSize: 14, width: width - 30, overflow: 'truncate' },
    },
    legend: { data: names, bottom: 4 },
    grid: {
      left: 12,
      right: 20,
      top: SAVED.title,
      bottom: legendHeight + 14,
      outerBoundsMode: 'same',
    },
  });
  const svg = new DOMParser().parseFromString(
    chart.renderToSVGString(),
    'image/svg+xml',
  ).documentElement;
  chart.dispose();
  const description = svg.ownerDocument.createElementNS(svg.namespaceURI, 'desc');
  description.textContent = note;
  svg.prepend(description);
  return new XMLSerializer().serializeToString(svg);
}
