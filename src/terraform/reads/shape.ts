/** What a module reads of one value. */
export class Shape {
  readonly keys = new Map<string, Shape>();
  /** What is read of each member, in a loop or by a key that is computed. */
  each: Shape | undefined;
  /** The value goes where we cannot follow it, so all of it may be read. */
  isWhole = false;
  /** The variables of called modules that get it. */
  readonly passedTo = new Set<Shape>();

  member(key: string | undefined): Shape {
    if (key === undefined) return (this.each ??= new Shape());
    const member = this.keys.get(key) ?? new Shape();
    this.keys.set(key, member);
    return member;
  }
}

/** A collection that the module builds. The key `undefined` stands for any. */
export type Built = readonly (readonly [key: string | undefined, member: Flow])[];

/** The parts of variables that an expression may be, or hold. */
export type Flow = readonly (Shape | Built)[];

export function memberOf(flow: Flow, key: string | undefined): Flow {
  const members = flow.flatMap((part) =>
    part instanceof Shape
      ? part.member(key)
      : part.flatMap(([own, member]) => (own === undefined || key === undefined || own === key ? member : [])),
  );
  return [...new Set(members)];
}

export function collectionOf(member: Flow): Flow {
  return member.length > 0 ? [[[undefined, member]]] : [];
}

const spent = new WeakSet<Built>();

export function readWhole(flow: Flow): Flow {
  for (const part of flow) {
    if (part instanceof Shape) part.isWhole = true;
    else if (!spent.has(part) && spent.add(part)) for (const [, member] of part) readWhole(member);
  }
  return [];
}

/** The shapes and those that they are passed to. */
export function withReceivers(shapes: Iterable<Shape>): Shape[] {
  const all = new Set(shapes);
  for (const shape of all) for (const receiver of shape.passedTo) all.add(receiver);
  return [...all];
}

/** Whatever the receiver reads is read of the flow. */
export function pass(flow: Flow, receiver: Shape): void {
  for (const part of flow) {
    if (part instanceof Shape) part.passedTo.add(receiver);
    else passBuilt(part, withReceivers([receiver]));
  }
}

function passBuilt(built: Built, receivers: readonly Shape[]): void {
  for (const { isWhole, keys, each } of receivers) {
    if (isWhole) readWhole([built]);
    if (each) pass(memberOf([built], undefined), each);
    for (const [key, receiver] of keys) pass(memberOf([built], key), receiver);
  }
}
