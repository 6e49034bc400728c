package mantic.worker;

import java.util.List;

/** Compares what has become of the objects that doubles gave, such as an entity that was found. */
final class AnswerObserver implements Observer {
  @Override
  public Difference compare(Run older, Run newer) {
    List<TestDouble> olds = older.watched(TestDouble.class);
    List<TestDouble> news = newer.watched(TestDouble.class);
    for (int i = 0; i < Math.min(olds.size(), news.size()); i++) {
      int id = olds.get(i).id;
      for (int stub = 0; stub < olds.get(i).stubs.size() && id != ProxyHandler.UNWATCHED; stub++) {
        TestDouble.Armed was = olds.get(i).stubs.get(stub);
        TestDouble.Armed is = news.get(i).stubs.get(stub);
        if (was.values.length == 1
            && was.digest == is.digest
            && older.digestOf(was.values[0]) != newer.digestOf(is.values[0])) {
          Getters.Path path = new Getters(older, newer).find(was.values[0], is.values[0]);
          return path == null
              ? Difference.note("unshown", "what it does to the answer of a double")
              : path.asDifference("answer", id, stub);
        }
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
    for (TestDouble target : run.watched(TestDouble.class)) {
      for (TestDouble.Armed stub : target.stubs) {
        hash = hash * 31 + run.digestOf(stub.values);
      }
    }
    return hash;
  }
}
