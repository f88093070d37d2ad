/**
 * Expressions by the kind of value that they give. `‹S›` stands for any expression of kind S.
 * A kind with no forms has only leaves.
 */
export interface Kind {
  readonly leaves: readonly string[];
  readonly forms?: readonly string[];
}

/** Splits on ` ¦ ` and on line ends. `↵` is a line end within an expression, and `＄` is a dollar sign. */
function all(strings: TemplateStringsArray): string[] {
  return strings.raw
    .join("")
    .split(/ ¦ |\n/)
    .map((text) => text.trim().replaceAll("↵", "\n").replaceAll("＄", "$"))
    .filter(Boolean);
}

/** The files that expressions may read. */
export const FILES: Readonly<Record<string, string>> = {
  "files/a.txt": "héllo\nworld\n",
  "files/.hidden.yaml": "[]\n",
  "files/app.yaml": "kind: Service\nspec:\n  ports:\n    - port: 80\n      name: http\n",
  "files/deep/b.yaml": "a: 1\n---\nb: on\n",
  "files/app.tftpl": "name: ${name}\n%{ for item in items ~}\n- ${item}\n%{ endfor ~}\nend\n",
};

/** The value of `var.template`: `templatestring` takes only a reference. */
export const TEMPLATE = "Hello, ${upper(name)}!";

export const GRAMMAR: Readonly<Record<string, Kind>> = {
  S: {
    leaves: all`
      "" ¦ "a" ¦ "b" ¦ "web" ¦ "Hello World" ¦ "a-b-c" ¦ "a,b,,c" ¦ " pad\t\n" ¦ "12" ¦ "1.50" ¦ "true" ¦ "x\ny\n"
      "héllo wörld" ¦ "🙂 ok" ¦ "a/b/../c.txt" ¦ "/etc/" ¦ "<a&b>\"\\" ¦ "__proto__" ¦ "snake_case it's" ¦ "\n a\n\n"`,
    forms: all`
      "＄{‹P›}-＄{‹S›}" ¦ "x＄{‹S›}" ¦ "＄{‹S›}" ¦ "a ＄{~ ‹S› ~} b ＄＄{c} %%{d}" ¦ "%{ if ‹B› }y＄{‹S›}%{ else }n%{ endif }"
      "%{ for i, v in ‹L› ~} ＄{i}=＄{v}, %{~ endfor }" ¦ "%{ for k, v in ‹M› }＄{k}:＄{v};%{ endfor }"
      (<<EOT↵a ＄{‹S›}↵  b\n↵EOT↵) ¦ (<<-EOT↵    a↵↵      ＄{‹P›}↵    %{ if ‹B› ~}↵    c↵    %{ endif ~}↵  EOT↵)
      (‹B› ? ‹S› : ‹P›) ¦ (‹B› ? ‹P› : ‹S›) ¦ ‹L›[‹I›] ¦ ‹M›[‹K›] ¦ ‹M›.a ¦ try(‹M›.b, ‹L›[1], ‹S›)
      lower(‹S›) ¦ upper(‹S›) ¦ core::upper(‹S›) ¦ title(‹S›) ¦ strrev(‹S›) ¦ chomp(‹S›) ¦ trimspace(‹S›) ¦ trim(‹S›, ‹Sep›)
      trimprefix(‹S›, ‹Sep›) ¦ trimsuffix(‹S›, ‹Sep›) ¦ substr(‹S›, ‹I›, ‹I›) ¦ indent(‹Small›, ‹S›) ¦ join(‹Sep›, ‹L›)
      join(‹Sep›, ‹L›, ‹Ns›) ¦ replace(‹S›, ‹Sep›, ‹S›) ¦ replace(‹S›, "/＄{‹Re›}/", ‹Sub›) ¦ tostring(‹P›)
      format(‹TextVerb›, ‹P›) ¦ format(‹NumberVerb›, ‹N›) ¦ format("%[2]s %[1]v %s%%", ‹A›, ‹S›) ¦ format("%#v|%t", ‹A›, ‹B›)
      format("%s-%s", ‹L›...) ¦ base64encode(‹S›) ¦ base64decode(base64encode(‹S›)) ¦ base64decode(‹S›) ¦ base64gzip(‹S›)
      urlencode(‹S›) ¦ jsonencode(‹A›) ¦ yamlencode(‹A›) ¦ yamlencode({ a = [‹A›, { b = ‹A› }], c = join(‹Gap›, range(50)) })
      textencodebase64(‹S›, ‹Charset›) ¦ textdecodebase64(textencodebase64(‹S›, ‹Charset›), ‹Charset›)
      md5(‹S›) ¦ sha1(‹S›) ¦ sha256(‹S›) ¦ sha512(‹S›) ¦ base64sha256(‹S›) ¦ base64sha512(‹S›) ¦ rsadecrypt(‹S›, ‹S›)
      uuidv5("dns", ‹S›) ¦ uuidv5("6ba7b812-9dad-11d1-80b4-00c04fd430c8", ‹S›) ¦ basename(‹S›) ¦ dirname(‹S›)
      abspath("/＄{‹S›}") ¦ pathexpand(‹S›) ¦ file(‹File›) ¦ filebase64(‹File›) ¦ filemd5(‹File›) ¦ filesha1(‹File›)
      filesha256(‹File›) ¦ filesha512(‹File›) ¦ filebase64sha256(‹File›) ¦ filebase64sha512(‹File›)
      templatefile("files/app.tftpl", { name = ‹P›, items = ‹L› }) ¦ templatestring(var.template, { name = ‹S› })
      cidrhost(‹Net›, ‹I›) ¦ cidrnetmask(‹Net›) ¦ cidrsubnet(‹Net›, ‹Small›, ‹Small›) ¦ formatdate(‹DateFormat›, ‹Time›)
      timeadd(‹Time›, ‹Duration›) ¦ coalesce(‹S›, ‹P›) ¦ coalesce(null, ‹P›, ‹S›) ¦ element(‹L›, ‹I›) ¦ lookup(‹M›, ‹K›, ‹S›)
      lookup(‹M›, ‹K›) ¦ nonsensitive(sensitive(‹S›))`,
  },
  N: {
    leaves: all`0 ¦ 1 ¦ 2 ¦ 3 ¦ 10 ¦ 80 ¦ 255 ¦ (-1) ¦ (-7) ¦ 0.5 ¦ 2.25 ¦ 0.1 ¦ 1e3 ¦ 1234567 ¦ 0.00001 ¦ 9007199254740993`,
    forms: all`
      (‹N› + ‹N›) ¦ (‹N› - ‹N› * ‹N›) ¦ (‹N› / ‹N›) ¦ (‹N› % ‹N›) ¦ (-‹N›) ¦ ("2" * ‹N›) ¦ (‹B› ? ‹N› : ‹N›) ¦ abs(‹N›)
      ceil(‹N›) ¦ floor(‹N›) ¦ signum(‹N›) ¦ log(pow(2, ‹Small›), 2) ¦ pow(‹N›, ‹I›) ¦ max(‹N›, ‹N›) ¦ min(‹Ns›...) ¦ sum(‹Ns›)
      parseint(‹Digits›, ‹Base›) ¦ tonumber(‹Digits›) ¦ length(‹S›) ¦ length(‹L›) ¦ length(‹M›) ¦ length(‹Set›)
      index(‹L›, ‹K›) ¦ timecmp(‹Time›, ‹Time›)`,
  },
  B: {
    leaves: all`true ¦ false`,
    forms: all`
      (‹B› && ‹B›) ¦ (‹B› || ‹B› && ‹B›) ¦ (!‹B›) ¦ (‹S› == ‹S›) ¦ (‹P› != ‹P›) ¦ (‹A› == ‹A›) ¦ (‹L› == ‹L›) ¦ (‹A› != null)
      (‹N› < ‹N›) ¦ (‹N› >= ‹N›) ¦ (‹N› > ‹N› == ‹N› <= ‹N›) ¦ can(‹A›) ¦ can(regex(‹Re›, ‹S›)) ¦ can(‹M›.a) ¦ tobool(‹P›)
      contains(‹L›, ‹K›) ¦ contains(‹Set›, ‹P›) ¦ startswith(‹S›, ‹Sep›) ¦ endswith(‹S›, ‹Sep›) ¦ strcontains(‹S›, ‹Sep›)
      alltrue([‹B›, ‹B›]) ¦ anytrue([for s in ‹L› : s == ‹K›]) ¦ fileexists(‹File›) ¦ issensitive(‹S›)
      issensitive(sensitive(‹S›)) ¦ issensitive("a＄{sensitive(‹S›)}")`,
  },
  L: {
    leaves: all`[] ¦ ["a"] ¦ ["b", "a"] ¦ ["web", "", "a", "web"] ¦ ["10", "9", "B"]`,
    forms: all`
      [‹S›, ‹S›] ¦ [‹K›] ¦ (‹B› ? ‹L› : ‹L›) ¦ (‹B› ? [‹S›] : []) ¦ [for s in ‹L› : upper(s) if s != ‹K›] ¦ [for k, v in ‹M› : "＄{k}＄{v}"]
      [for k, v in ‹Set› : "＄{k}/＄{v}"] ¦ ‹Os›[*].name ¦ ‹Os›.*.name ¦ ‹S›[*] ¦ tolist(‹L›) ¦ tolist(‹Set›) ¦ split(‹Sep›, ‹S›)
      concat(‹L›, ‹L›) ¦ concat(tolist(‹L›), tolist(‹Ns›)) ¦ flatten([‹L›, [‹S›, ‹L›]]) ¦ compact(‹L›) ¦ distinct(‹L›) ¦ reverse(‹L›)
      sort(‹L›) ¦ slice(‹L›, ‹Small›, ‹Small›) ¦ slice(concat(‹L›, ["y", "z"]), 1, 2) ¦ keys(‹M›) ¦ values(‹M›) ¦ coalescelist(‹L›, ‹L›)
      formatlist("%s=%v", ‹L›, ‹P›) ¦ matchkeys([‹S›, ‹S›], [‹K›, ‹K›], ‹L›) ¦ cidrsubnets(‹Net›, ‹Small›, 4, ‹Small›)`,
  },
  Ns: {
    leaves: all`[1] ¦ [3, 1, 2] ¦ [10, 9, 0.5]`,
    forms: all`[‹N›, ‹N›] ¦ range(‹I›) ¦ range(‹I›, ‹I›) ¦ range(‹I›, 8, 1.5)`,
  },
  Set: {
    leaves: all`toset([]) ¦ toset(["b", "a", "b"])`,
    forms: all`
      toset(‹L›) ¦ toset(‹Ns›) ¦ toset([‹P›, ‹S›, ‹P›]) ¦ setunion(‹Set›, ‹L›) ¦ setintersection(‹Set›, ‹L›)
      setsubtract(‹L›, ‹Set›) ¦ (‹B› ? ‹Set› : ‹L›) ¦ fileset("files", ‹Glob›) ¦ fileset(".", "files/＄{‹Glob›}")`,
  },
  M: {
    leaves: all`{} ¦ { a = "x" } ¦ { b = "y", a = "" } ¦ { web = "1", "__proto__" = "p", B = "2" }`,
    forms: all`
      { a = ‹S›, b = ‹S› } ¦ { (‹K›) = ‹S› } ¦ { a = ‹S›, "＄{‹K›}" : ‹S› } ¦ (‹B› ? ‹M› : ‹M›) ¦ merge(‹M›, ‹M›) ¦ tomap(‹M›)
      merge(‹M›, null, ‹B› ? { a = ‹S› } : {}) ¦ merge([‹M›, ‹M›]...) ¦ zipmap([‹K›, ‹K›], [‹S›, ‹S›]) ¦ tomap({ a = ‹S›, b = ‹P› })
      { for s in ‹L› : s => lower(s) } ¦ { for k, v in ‹M› : upper(k) => v if ‹B› }`,
  },
  Os: {
    leaves: all`[] ¦ [{ name = "a", port = 80 }, { name = "b", port = 443 }]`,
    forms: all`[{ name = ‹S›, port = ‹N› }, { name = ‹K›, port = ‹P› }] ¦ [for s in ‹L› : { name = s, port = 1 }] ¦ tolist(‹Os›)`,
  },
  P: { leaves: all`"a" ¦ 1 ¦ true`, forms: all`‹S› ¦ ‹N› ¦ ‹B›` },
  A: {
    leaves: all`null ¦ [1, "a", true] ¦ { a = { b = [1, 2] }, c = null }`,
    forms: all`
      ‹P› ¦ ‹L› ¦ ‹M› ¦ ‹Set› ¦ ‹Os› ¦ [‹A›, ‹A›] ¦ { x = ‹A› } ¦ toset(‹Os›) ¦ toset([‹L›, ‹L›]) ¦ one(‹L›) ¦ one(‹Set›)
      (‹B› ? [‹N›, ‹S›] : [‹S›]) ¦ (‹B› ? { a = ‹N›, b = ‹B› } : { a = ‹S›, b = ‹B› }) ¦ (‹B› ? ‹Os› : []) ¦ (‹B› ? ‹N› : null)
      (‹B› ? { a = ‹N›, b = ‹S› } : {}) ¦ { for o in ‹Os› : o.name => o.port... } ¦ { for s in ‹L› : length(s) => s... }
      chunklist(‹L›, ‹I›) ¦ setproduct(‹L›, ‹Ns›) ¦ setproduct(‹Set›, ‹L›) ¦ transpose({ a = ‹L›, b = ‹L› }) ¦ regex(‹Re›, ‹S›)
      regexall(‹Re›, ‹S›) ¦ jsondecode(jsonencode(‹A›)) ¦ yamldecode(yamlencode(‹A›)) ¦ jsondecode(" ＄{jsonencode(‹A›)}")
      yamldecode("#\n＄{yamlencode(‹A›)}") ¦ jsondecode(‹Json›) ¦ yamldecode(‹Yaml›) ¦ yamldecode("a: ＄{‹Scalar›}")
      yamldecode(file(‹File›)) ¦ [for d in split("---", file(‹File›)) : yamldecode(d)] ¦ csvdecode(‹Csv›) ¦ ‹Os›[*]["port"]
      convert(‹L›, set(string)) ¦ convert(‹Os›, list(object({ name = string }))) ¦ convert(‹M›, map(number)) ¦ convert(‹P›, string)`,
  },
  I: { leaves: all`0 ¦ 0 ¦ 1 ¦ 1 ¦ 2 ¦ 5 ¦ (-1) ¦ (-3) ¦ "1"` },
  Small: { leaves: all`0 ¦ 1 ¦ 2 ¦ 3 ¦ 8` },
  K: { leaves: all`"a" ¦ "b" ¦ "web" ¦ "constructor"` },
  Sep: { leaves: all`"" ¦ "a" ¦ "-" ¦ "," ¦ " " ¦ "\n" ¦ "xa" ¦ "ld" ¦ "🙂"` },
  Gap: { leaves: all`" " ¦ "  " ¦ "\t " ¦ " é"` },
  Re: {
    leaves: all`
      "[a-z]+" ¦ "^(\\w)(.*)＄" ¦ "(?P<first>[a-z])(?P<rest>l*)" ¦ "a*" ¦ "(a)|(b)" ¦ "(?i)HELLO" ¦ "\\s+" ¦ "" ¦ "[[:digit:]]" ¦ "("
      "\\pL\\b" ¦ "(?m)^." ¦ "(?=a)"`,
  },
  Sub: { leaves: all`"" ¦ "_" ¦ "＄1" ¦ "<＄0>" ¦ "＄＄{1}x＄2y" ¦ "＄first＄＄ ＄"` },
  TextVerb: {
    leaves: all`"%s" ¦ "%v" ¦ "%q" ¦ "%8s|" ¦ "%-8s|" ¦ "%.2s" ¦ "%05s" ¦ "%6v" ¦ "%d" ¦ "%z" ¦ "%" ¦ "none"`,
  },
  NumberVerb: {
    leaves: all`"%d" ¦ "%03d" ¦ "%+d" ¦ "%-5d|" ¦ "%x" ¦ "%X" ¦ "%o" ¦ "%b" ¦ "%f" ¦ "%.1f" ¦ "%08.2f" ¦ "%.0f" ¦ "%e" ¦ "%.2E" ¦ "%g" ¦ "%v"`,
  },
  Charset: { leaves: all`"UTF-8" ¦ "UTF-16LE" ¦ "ISO-8859-1"` },
  Digits: { leaves: all`"10" ¦ "-101" ¦ "ff" ¦ "Zz" ¦ "007" ¦ "1e2" ¦ "+.5" ¦ "" ¦ " 1" ¦ "123456789012345678901"` },
  Base: { leaves: all`2 ¦ 10 ¦ 16 ¦ 36 ¦ 62 ¦ 1` },
  Net: { leaves: all`"10.0.0.0/16" ¦ "192.168.1.77/28" ¦ "fd00:fd12:3456:7890::/56" ¦ "0.0.0.0/0" ¦ "10.0.0.1"` },
  Time: { leaves: all`"2024-02-29T00:05:09Z" ¦ "1999-12-31T23:59:59.5-08:00" ¦ "2030-07-04T12:00:00+05:30" ¦ "today"` },
  Duration: { leaves: all`"1h" ¦ "-90m" ¦ "1.5h30s" ¦ "500ms" ¦ "0" ¦ "1d"` },
  DateFormat: {
    leaves: all`"YYYY-MM-DD hh:mm:ss Z" ¦ "EEE, D MMM YY H:m:s AA ZZZ" ¦ "EEEE MMMM HH aa ZZZZ ZZZZZ" ¦ "h 'o''clock' ''" ¦ "YYY" ¦ "x"`,
  },
  File: { leaves: all`"files/a.txt" ¦ "./files/app.yaml" ¦ "files/deep/b.yaml"` },
  Glob: {
    leaves: all`"*" ¦ "*.yaml" ¦ "**" ¦ "**/*.yaml" ¦ "deep/*" ¦ "*.{txt,yaml}" ¦ "a.txt" ¦ "?.tx[a-z]" ¦ "*/*"`,
  },
  Csv: {
    leaves: all`"a,b\n1,2\n" ¦ "a,b\r\n\"x,\"\"y\", z\r\n\r\n3,\r\n" ¦ "a" ¦ "" ¦ "a,a\n1,2" ¦ "a,b\n1" ¦ "a\nx\"y"`,
  },
  Json: {
    leaves: all`"{\"a\":[1,2.50,null,{\"b\":\"\\u00e9\"}]}" ¦ "1e2" ¦ "[1,]" ¦ "" ¦ "{\"__proto__\":1}" ¦ "12345678901234567890"`,
  },
  Scalar: {
    leaves: all`
      "yes" ¦ "No" ¦ "oFF" ¦ "y" ¦ "~" ¦ "" ¦ "0644" ¦ "0o17" ¦ "0x1F" ¦ "-0x1F" ¦ "1_000" ¦ "1e3" ¦ "1." ¦ "1.10" ¦ "1:30" ¦ "2001-1-2"
      "2001-01-02 03:04:05" ¦ "2001-01-02t03:04:05.5+01:00" ¦ "2001-13-45" ¦ "'1'" ¦ "!!str 1" ¦ "a: b" ¦ "*x" ¦ "@x" ¦ "a #b"`,
  },
  Yaml: {
    leaves: all`
      "" ¦ "---\n" ¦ "a: 1\na: 2" ¦ "a: 1\n---\n" ¦ "on: 1\n1.0: 2" ¦ "~: 1" ¦ "x: &x {a: 1}\nz:\n  a: 5\n  <<: *x\n  b: 7" ¦ "{a, b: }"
      "x: &x {a: 1}\nz:\n  <<: [*x]" ¦ "a: |\n  1\nb: >-\n  x\n  y\n" ¦ "- a\n-\n- - b" ¦ "a: [\n1\n]" ¦ "a:\n  b: 1\n c: 2" ¦ "a: \"x\ny\""
      "a:\n\t- b" ¦ "a: b\r\nc: d\r\n" ¦ "a: 1\n...\n" ¦ "? a\n: b" ¦ "a: |\n  x"`,
  },
};

/** Type constraints, each with the forms of a value that suits it. They are tried as a variable's type and default. */
export const CONSTRAINTS: readonly (readonly [string, string])[] = [
  ["string", "‹P›"],
  ["any", "‹A›"],
  ["list(string)", "[‹P›, ‹N›, null]"],
  ["set(string)", "[‹S›, ‹P›, ‹S›, ‹S›]"],
  ["set(number)", '[‹Small›, "10", ‹Small›]'],
  ["list(any)", "[‹P›, ‹S›]"],
  ["map(any)", "{ a = ‹L›, b = ‹Ns› }"],
  ["map(list(string))", "{ a = ‹Ns›, b = ‹L› }"],
  ["tuple([string, number, bool])", '[‹P›, "7", "true"]'],
  ["set(object({ name = string, port = optional(string) }))", "‹Os›"],
  ['object({ a = optional(string, "d"), z = optional(list(number), [1]) })', "‹M›"],
  [
    "object({ a = optional(number, 1), o = optional(object({ b = optional(bool, true) }), {}) })",
    "{ a = null, x = ‹P› }",
  ],
  [
    'map(object({ name = optional(string, "n"), tags = optional(map(string)) }))',
    "{ a = {}, b = { name = ‹P›, tags = ‹M› } }",
  ],
];
