package mantic.worker;

import java.util.List;

/** Compares what was written to the scenario's streams, and whether it was flushed and closed. */
final class StreamObserver implements Observer {
  @Override
  public Difference compare(Run older, Run newer) {
    List<WatchedStream> olds = older.watched(WatchedStream.class);
    List<WatchedStream> news = newer.watched(WatchedStream.class);
    for (int i = 0; i < Math.min(olds.size(), news.size()); i++) {
      WatchedStream was = olds.get(i);
      WatchedStream is = news.get(i);
      int id = was.form.id();
      if (id == ProxyHandler.UNWATCHED) {
        continue;
      } else if (was.isClosed != is.isClosed) {
        return Difference.inCall("stream", was.isClosed, is.isClosed, id, "isClosed");
      } else if (was.hasFailed || is.hasFailed) {
        // How much got through before a failure depends on buffers, and nobody relies on it.
        continue;
      } else if (was.written.compareTo(is.written) != 0) {
        return Observation.isShowable(was.written + "" + is.written)
            ? Difference.inCall("stream", was.written, is.written, id, "written")
            : Difference.note("unshown", "what it writes");
      } else if (was.isFlushed != is.isFlushed) {
        return Difference.inCall("stream", was.isFlushed, is.isFlushed, id, "isFlushed");
      }
    }
    return null;
  }

  @Override
  public boolean looksAtState() {
    return true;
  }

  @Override
  public long hash(Run run) {
    long hash = 0;
    for (WatchedStream stream : run.watched(WatchedStream.class)) {
      int flags = (stream.isClosed ? 2 : 0) + (stream.isFlushed ? 1 : 0);
      hash = (hash * 31 + stream.written.toString().hashCode()) * 31 + flags;
    }
    return hash;
  }
}
