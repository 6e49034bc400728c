package mantic.worker;

import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import mantic.runtime.Lookups;
import mantic.runtime.Probe;
import mantic.runtime.Settings;

/** Remembers what the inputs for one member have done, to tell when an input does something new. */
final class Coverage {
  static final int NOTHING_NEW = 0;
  static final int NEW_WHILE_BUILDING = 1;
  static final int NEW_IN_CALL = 2;

  /** The ways in which a changed block can have run, as in {@code jvm::Ran}. */
  private static final int AT_ALL = 1;

  static final int IN_CALL_THAT_RETURNED = 2;
  static final int IN_CALL_THAT_THREW = 4;
  static final int IN_FOLLOW_UP = 8;
  private static final int IN_INITIALISER = 16;

  /** Combinations of changed blocks grow exponentially, and later ones teach little. */
  private static final int MOST_PATHS = 300;

  /** What the probes saw in each phase. */
  private final byte[][] seen = new byte[Phase.values().length][Probe.SLOTS];

  enum Phase {
    FAILED_BUILD,
    BUILD,
    CALL
  }

  private final Set<Integer> paths = new HashSet<>();
  private byte[] ways = new byte[0];

  void startOver(List<String> focusMethods) {
    ways = new byte[Probe.markRuns.length];
    Settings.forgetCalls();
    for (byte[] known : seen) {
      Arrays.fill(known, (byte) 0);
    }
    paths.clear();
    Probe.forget();
    for (String method : focusMethods) {
      Probe.focus[Instrumenter.hashOf(method)] = true;
    }
  }

  /** Takes in what the probes saw since they were started, and tells whether any of it is new. */
  boolean absorb(Phase phase) {
    byte[] known = seen[phase.ordinal()];
    boolean isNew = Probe.cameCloser;
    Probe.cameCloser = false;
    for (int i = 0; i < Probe.hitCount; i++) {
      int slot = Probe.hitSlots[i];
      int bucket = phase != Phase.BUILD ? bucketOf(Probe.hits[slot]) : 1;
      if ((known[slot] & bucket) == 0) {
        known[slot] |= (byte) bucket;
        isNew = true;
      }
    }
    return isNew;
  }

  boolean isNewPath(int path) {
    return path != 0 && paths.size() < MOST_PATHS && paths.add(path);
  }

  /** A loop that ran 1, 2, 3, about 5, 10, 20, 50 or more times counts as another behaviour. */
  private static int bucketOf(int hits) {
    return hits < 4
        ? 1 << hits - 1
        : 1 << Math.min(7, Integer.SIZE - Integer.numberOfLeadingZeros(hits));
  }

  /** Credits the changed blocks that ran since the probes were started with that way to run. */
  void credit(int way) {
    for (int i = 0; i < Probe.markCount; i++) {
      ways[Probe.marksOfRun[i]] |= (byte) way;
    }
  }

  void writeMarks(Reply reply) {
    for (int id = 0; id < ways.length; id++) {
      int bits = ways[id] | (Probe.markRuns[id] != 0 ? AT_ALL : 0);
      bits |= Probe.ranInInitialiser[id] ? IN_INITIALISER : 0;
      if (bits != 0) {
        reply.putInt(id).putByte(bits);
      }
    }
    reply.putInt(-1);
  }

  static void writeOperands(Reply reply) {
    reply.putByte((Probe.operandCount + Lookups.found.size()) / 2);
    for (int i = 0; i < Lookups.found.size(); i += 2) {
      Object wanted = Lookups.found.get(i + 1);
      reply.putByte(wanted == null ? 5 : wanted instanceof Pattern ? 4 : 3);
      reply.putText(Lookups.found.get(i).toString());
      if (wanted != null) {
        reply.putText(wanted.toString());
      }
    }
    for (int i = 0; i < Probe.operandCount; i += 2) {
      Object left = Probe.operands[i];
      Object right = Probe.operands[i + 1];
      if (left instanceof Long number) {
        reply.putByte(0).putLong(number).putLong((Long) right);
      } else if (left instanceof Double number) {
        reply.putByte(1).putLong(Double.doubleToLongBits(number));
        reply.putLong(Double.doubleToLongBits((Double) right));
      } else {
        reply.putByte(2).putText(clip((String) left)).putText(clip((String) right));
      }
    }
  }

  private static String clip(String text) {
    return text.substring(0, Math.min(text.length(), 64));
  }
}
