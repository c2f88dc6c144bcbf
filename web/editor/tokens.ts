// Colours for LLVM IR and VPlan. No token of either spans lines, so only the lines on screen are ever read.

export interface Token {
  readonly from: number;
  readonly to: number;
  /** The style sheet colours the class `tok-KIND`. */
  readonly kind: string;
}

export type Notation = "llvm" | "vplan";

const NAME = String.raw`(?:"[^"]*"|[-\w.$\u0080-\uffff]+)`;
const TYPE = String.raw`\b(?:i\d+|half|bfloat|float|double|fp128|x86_fp80|ptr|void|label|metadata|token|vscale|x)\b(?![.-])`;
const NUMBER = String.raw`-?\b(?:0x[\dA-Fa-fHRKLM]+|\d+(?:\.\d+)?(?:e[-+]?\d+)?)\b|\b(?:true|false|null|undef|poison|zeroinitializer|splat)\b`;
const OPCODE = String.raw`\b(?:define|declare|attributes|target|source_filename|global|constant|type|ret|br|switch|invoke|resume|unreachable|f?(?:add|sub|mul)|fneg|[usf](?:div|rem)|shl|[la]shr|and|or|xor|not|(?:extract|insert)(?:element|value)|shufflevector|alloca|load|store|fence|cmpxchg|atomicrmw|getelementptr|(?:fp)?trunc|[zs]ext|fpext|fpto[us]i|[us]itofp|ptrtoint|inttoptr|bitcast|addrspacecast|[if]cmp|phi|select|freeze|call|landingpad)\b(?![.-])`;
const FLAG = String.raw`\b(?:nuw|nsw|nusw|nneg|exact|disjoint|samesign|inbounds|fast|nnan|ninf|nsz|arcp|contract|afn|reassoc|align|noundef|nocapture|captures|readonly|writeonly|dso_local|local_unnamed_addr|tail|to)\b(?![.-])`;

/** Earlier rules win. The unnamed last rule steps over other words whole, so that no rule matches inside one. */
function grammar(rules: Record<string, string>): { pattern: RegExp; kinds: string[] } {
  const groups = Object.values(rules).map((rule) => `(${rule})`);
  return { pattern: new RegExp(`${groups.join("|")}|[A-Za-z_][\\w.-]*`, "g"), kinds: Object.keys(rules) };
}

const GRAMMARS = {
  llvm: grammar({
    comment: ";.*",
    label: `^${NAME}:|(?<=label )%${NAME}`,
    value: `%${NAME}`,
    global: `@${NAME}`,
    quiet: `[!#]${NAME}|${FLAG}`,
    string: `c?"[^"]*"`,
    keyword: OPCODE,
    type: TYPE,
    number: NUMBER,
  }),
  vplan: grammar({
    label: String.raw`^\s*(?:<x\w+> [^:]+|ir-bb<.*>|[\w.]+):(?= \{$|$)|ir-bb<[^>]*>`,
    quiet: String.raw`Successor\(s\):|No successors|Live-in|\(!.*\)|\(extra operand:|${FLAG}`,
    string: "'.*'",
    plan: `vp<%${NAME}>(?:\\.\\d+)?`,
    number: String.raw`ir<[^%@>]*>|${NUMBER}`,
    value: `ir<[%@]${NAME}>(?:\\.\\d+)?|%${NAME}`,
    global: `@${NAME}|\\bllvm\\.[\\w.]+`,
    recipe: String.raw`\bVPlan\b|\b(?!VF\b|UF\b|TC\b)[A-Z]{2,}(?:-[A-Z]+)*\b`,
    keyword: String.raw`${OPCODE}|\b[a-z]+(?:-[a-z]+)+\b|\b(?:broadcast|buildvector|unpack|reverse|ptradd|(?:vp|partial|reduce)\.[\w.]+)`,
    type: TYPE,
  }),
};

/** Past this column a line stays plain, which bounds the work that a huge constant can cause. */
const MAX_COLUMNS = 1000;

export function tokenize(line: string, notation: Notation): Token[] {
  const { pattern, kinds } = GRAMMARS[notation];
  const tokens: Token[] = [];
  for (const match of line.slice(0, MAX_COLUMNS).matchAll(pattern)) {
    const kind = kinds.find((_, rule) => match[rule + 1] !== undefined);
    if (kind) tokens.push({ from: match.index, to: match.index + match[0].length, kind });
  }
  return tokens;
}
