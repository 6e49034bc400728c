package mantic.worker;

/** Tells when what the code under test keeps, as in a static cache, leaves too little room. */
final class Heap {
  /** A field, so that the compiler cannot drop the allocation. */
  private static byte[] probe;

  private Heap() {}

  /** Beyond half, collections soon take more time than calls. */
  static boolean isCrowded() {
    long quarter = Runtime.getRuntime().maxMemory() / 4;
    if (used() < 3 * quarter) {
      return false;
    }
    // Explicit collections are switched off, but an array that does not fit forces one.
    try {
      probe = new byte[(int) Math.min(quarter, Integer.MAX_VALUE)];
      return used() - probe.length > 2 * quarter;
    } catch (OutOfMemoryError full) {
      return true;
    } finally {
      probe = null;
    }
  }

  private static long used() {
    return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
  }
}
