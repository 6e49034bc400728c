package test;

public class Pager {
  private final int total;
  private final int pageSize;
  private int page = 1;

  public Pager(int total, int pageSize) {
    if (total < 0 || pageSize < 1) {
      throw new IllegalArgumentException("bad size");
    }
    this.total = total;
    this.pageSize = pageSize;
  }

  public int pageCount() {
    return total == 0 ? 1 : (total - 1) / pageSize + 1;
    // bug: return total / pageSize + 1;
  }

  public int page() {
    return page;
  }

  public boolean next() {
    if (page == pageCount()) {
      return false;
    }
    page++;
    return true;
  }

  public void goTo(int wanted) {
    page = Math.max(1, Math.min(wanted, pageCount()));
    // bug: page = Math.max(0, Math.min(wanted, pageCount()));
  }

  public String label() {
    long first = (long) (page - 1) * pageSize;
    long last = Math.min(first + pageSize, total);
    // bug: long last = first + pageSize;
    return total == 0 ? "No results" : (first + 1) + "-" + last + " of " + total;
  }
}
