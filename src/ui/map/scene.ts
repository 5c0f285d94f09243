// Draws points on a canvas, and finds them again under the pointer. It needs no WebGPU.
export type Place = [number, number];

export interface Scene {
  /** x and y in turn. */
  layout: ArrayLike<number>;
  colours: readonly string[];
  /** Each point's index into `colours`. */
  groups: ArrayLike<number>;
  /** If given, every other point is dimmed. */
  chosen?: ReadonlySet<number>;
  rings?: readonly number[];
  lines?: readonly { from: number; to: number; colour: string; arrow?: boolean }[];
  /** A place that is not one of the points. */
  star?: Place;
  /** What must fit in view, if that is more than the layout. */
  extent?: ArrayLike<number>;
}

export class Camera {
  private zoom = 1;
  private shift: Place = [0, 0];
  private frame = { centre: [0, 0], scale: 1, size: [1, 1] };

  fit(layout: ArrayLike<number>, width: number, height: number): void {
    const [xs, ys] = [0, 1].map((axis) =>
      Float32Array.from(
        { length: layout.length / 2 },
        (_, point) => layout[2 * point + axis],
      ).sort(),
    );
    // A few far points would leave the rest as a speck.
    const skip = Math.floor(xs.length / 500);
    const [[left, right], [top, bottom]] = [xs, ys].map((values) => [
      values[skip],
      values[values.length - 1 - skip],
    ]);
    const scale = 0.88 * Math.min(width / (right - left || 1), height / (bottom - top || 1));
    this.frame = { centre: [(left + right) / 2, (top + bottom) / 2], scale, size: [width, height] };
  }

  at(value: number, axis: 0 | 1): number {
    const { centre, scale, size } = this.frame;
    return ((value - centre[axis]) * scale + size[axis] / 2) * this.zoom + this.shift[axis];
  }

  placeOf(layout: ArrayLike<number>, point: number): Place {
    return [this.at(layout[2 * point], 0), this.at(layout[2 * point + 1], 1)];
  }

  pan(x: number, y: number): void {
    this.shift = [this.shift[0] + x, this.shift[1] + y];
  }

  zoomAt([x, y]: Place, factor: number): void {
    const ratio = Math.min(200, Math.max(0.5, this.zoom * factor)) / this.zoom;
    this.zoom *= ratio;
    this.shift = [x - (x - this.shift[0]) * ratio, y - (y - this.shift[1]) * ratio];
  }

  reset(): void {
    [this.zoom, this.shift] = [1, [0, 0]];
  }
}

function drawPoints(
  context: CanvasRenderingContext2D,
  camera: Camera,
  { layout, colours, groups, chosen }: Scene,
): void {
  const size = layout.length > 10_000 ? 2.5 : layout.length > 400 ? 4.5 : 7;
  colours.forEach((colour, group) => {
    context.fillStyle = colour;
    for (const bright of chosen ? [false, true] : [true]) {
      context.globalAlpha = bright ? 0.85 : 0.12;
      for (let point = 0; point < layout.length / 2; point++) {
        if (groups[point] !== group || (chosen && chosen.has(point) !== bright)) continue;
        context.fillRect(
          camera.at(layout[2 * point], 0) - size / 2,
          camera.at(layout[2 * point + 1], 1) - size / 2,
          size,
          size,
        );
      }
    }
  });
}

export function draw(
  context: CanvasRenderingContext2D,
  camera: Camera,
  scene: Scene,
  ink: string,
  lasso: readonly Place[],
): void {
  const { layout, lines = [], rings = [], star } = scene;
  const stroke = (colour: string, places: readonly Place[]) => {
    context.strokeStyle = colour;
    context.beginPath();
    for (const place of places) context.lineTo(...place);
    context.stroke();
  };
  drawPoints(context, camera, scene);
  Object.assign(
    context,
    lines.length > 20 ? { globalAlpha: 0.5, lineWidth: 1 } : { globalAlpha: 1, lineWidth: 2 },
  );
  for (const { from, to, colour, arrow } of lines) {
    const start = camera.placeOf(layout, from);
    const end = camera.placeOf(layout, to);
    const angle = Math.atan2(start[1] - end[1], start[0] - end[0]);
    const barb = (turn: number): Place => [
      end[0] + 7 * Math.cos(angle + turn),
      end[1] + 7 * Math.sin(angle + turn),
    ];
    stroke(colour, [start, end, ...(arrow ? [barb(0.5), end, barb(-0.5)] : [])]);
  }
  Object.assign(context, {
    globalAlpha: 1,
    lineWidth: 1.5,
    strokeStyle: ink,
    fillStyle: ink,
    font: '22px sans-serif',
    textAlign: 'center',
    textBaseline: 'middle',
  });
  for (const point of rings) {
    context.beginPath();
    context.arc(...camera.placeOf(layout, point), 7, 0, 2 * Math.PI);
    context.stroke();
  }
  if (star) context.fillText('★', camera.at(star[0], 0), camera.at(star[1], 1));
  stroke(ink, [...lasso, ...lasso.slice(0, 1)]);
}

export function pointNear(
  camera: Camera,
  layout: ArrayLike<number>,
  [x, y]: Place,
): number | undefined {
  let best = -1;
  let least = 12 ** 2;
  for (let point = 0; point < layout.length / 2; point++) {
    const distance =
      (camera.at(layout[2 * point], 0) - x) ** 2 + (camera.at(layout[2 * point + 1], 1) - y) ** 2;
    if (distance < least) [best, least] = [point, distance];
  }
  return best < 0 ? undefined : best;
}

export function pointsWithin(
  context: CanvasRenderingContext2D,
  camera: Camera,
  layout: ArrayLike<number>,
  lasso: readonly Place[],
): number[] {
  const path = new Path2D(`M${lasso.join('L')}Z`);
  context.resetTransform();
  return Array.from({ length: layout.length / 2 }, (_, point) => point).filter((point) =>
    context.isPointInPath(path, ...camera.placeOf(layout, point)),
  );
}
