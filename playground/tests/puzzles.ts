// Rules that many tests use.

export const MAZE = `tile wall '#' solid
tile floor '.'
tile exit 'X' exactly 1
piece hero '@' on floor
move walk(d: direction) { step hero d }
goal hero on exit
`;

/** A puzzle with one level, which `rest` follows. */
export function withLevel(rules: string, rows: string[], rest = ""): string {
  return `${rules}\nlevel """\n${rows.map((row) => `  ${row}\n`).join("")}"""${rest}\n`;
}

/** It has far more states than can be searched, and no bound sees that it has no solution. */
export const ENDLESS = `var n: 0..4000000000000
move rise when n < 4000000000000 { n += 1 }
goal n % 1000003 == 7 and n % 1000033 == 8 and n > 3999999999990
level
`;

/** Three moves give the value 5, and only the whole of an endless search could rule out 9. */
export const UNPROVABLE = ENDLESS.replace(
  /goal (.*)/,
  "goal true\nmaximize if n == 3 then 5 else if $1 then 9 else 0",
);

/** A maze with sprites. The hero is red behind and green in front, and the wall is blue. */
export const PAINTED = `${MAZE.replace("step hero d", "step hero d; ahead = d")}
var ahead: direction = east
draw hero facing ahead
sprite hero 'r' "#ff0000", 'g' "#00ff00" """
  rg
  rg
"""
sprite wall 'b' "#0000ff" """
  b
"""
`;
