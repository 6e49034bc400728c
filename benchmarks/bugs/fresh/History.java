package fresh;

import java.util.ArrayList;
import java.util.List;

public class History {
  private final List<String> pages = new ArrayList<>();
  private int current;

  public History(String home) {
    pages.add(home);
  }

  public void visit(String page) {
    if (page == null || page.isEmpty()) {
      throw new IllegalArgumentException("no page");
    }
    pages.subList(current + 1, pages.size()).clear();
    // bug: current = pages.size() - 1;
    pages.add(page);
    current++;
  }

  public String back(int steps) {
    requirePositive(steps);
    current = Math.max(0, current - steps);
    return pages.get(current);
  }

  public String forward(int steps) {
    requirePositive(steps);
    current += Math.min(steps, pages.size() - 1 - current);
    // bug: current += Math.min(1, pages.size() - 1 - current);
    return pages.get(current);
  }

  public boolean canGoForward() {
    return current < pages.size() - 1;
    // bug: return pages.size() > 1;
  }

  public String current() {
    return pages.get(current);
  }

  public int size() {
    return pages.size();
  }

  private static void requirePositive(int steps) {
    if (steps <= 0) {
      throw new IllegalArgumentException("steps must be positive");
    }
  }
}
