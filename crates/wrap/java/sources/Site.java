package mantic.sources;

import java.util.List;

/** A call of a member that may have oracles. */
final class Site {
  final Source source;
  final long line;

  /** For a reader. */
  final String member;

  /** Why it is not wrapped, to follow "as". Null if it is. */
  String obstacle;

  Proxies.Proxy proxy;

  /** The source of the proxy's method that it calls. */
  String method;

  List<Source.Edit> edits;

  private final long lastLine;

  Site(Source source, long line, long lastLine, String member) {
    this.source = source;
    this.line = line;
    this.lastLine = lastLine;
    this.member = member;
  }

  boolean isWrapped() {
    return obstacle == null;
  }

  boolean touches(String file) {
    return file.equals(source.name) || file.equals(proxy.file());
  }

  /** Whether that line, of a file that it touches, is its own. */
  boolean spans(Source file, long at) {
    return file.name.equals(source.name)
        ? line <= at && at <= lastLine
        : method.equals(file.methods.get(at));
  }
}
