// Tells code from text in a template. The parser could, but takes milliseconds for each expression.

/** In text: an escape, the start of code, or what may end a quoted string. */
const IN_QUOTES = /\\.|\$\$\{|%%\{|[$%]\{|"/gs;
const IN_TEXT = /\$\$\{|%%\{|[$%]\{/g;
/** In code: a comment, the start of a heredoc or a string, or a brace. */
const IN_CODE = /(?:#|\/\/).*|\/\*[\s\S]*?\*\/|<<-?([\p{ID_Continue}-]+)\r?\n|["{}]/gu;

/** The code in a template's `${…}` and `%{…}`, without comments. A string within it keeps its quotes and its own code. */
export function codeIn(template: string): string {
  return new Scanner(template).text(IN_TEXT);
}

class Scanner {
  private at = 0;

  constructor(private readonly source: string) {}

  /** Reads to the closing quote, or the end. */
  text(marks: RegExp): string {
    let code = "";
    for (let mark = this.next(marks); mark && mark[0] !== '"'; mark = this.next(marks)) {
      if (mark[0] === "${" || mark[0] === "%{") code += `(${this.code()})`;
    }
    return code;
  }

  /** Reads to the closing brace. */
  private code(): string {
    let code = "";
    for (;;) {
      const from = this.at;
      const mark = this.next(IN_CODE);
      code += this.source.slice(from, mark?.index);
      if (!mark || mark[0] === "}") return code;
      if (mark[0] === "{") code += `{${this.code()}}`;
      else if (mark[0] === '"') code += `"${this.text(IN_QUOTES)}"`;
      else code += mark[1] ? `"${this.heredoc(mark[1])}"` : " ";
    }
  }

  private heredoc(delimiter: string): string {
    const from = this.at;
    const end = this.next(new RegExp(String.raw`^[ \t]*${delimiter}[ \t]*$`, "gm"));
    return codeIn(this.source.slice(from, end?.index));
  }

  private next(marks: RegExp): RegExpExecArray | null {
    marks.lastIndex = this.at;
    const mark = marks.exec(this.source);
    this.at = mark ? marks.lastIndex : this.source.length;
    return mark;
  }
}
