package mantic.worker;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * One input: a world, calls that set static state up, a call, and follow-ups that look at what it
 * left behind. Those see the roots as their locals: the result, then the receiver and the
 * arguments. With no member, the result is the first argument.
 */
record Scenario(
    Map<String, String> world,
    List<Node> setUp,
    Symbol member,
    Node[] arguments,
    int[] followedRoots,
    Node[] followUps) {
  /** The root of follow-ups that look at static state. It has no digest, so they always run. */
  static final int STATICS = 31;

  /** What may stand in the place of the member, before it. */
  private static final int SETTING = -2;

  private static final int SET_UP = -3;

  static Scenario read(Request in, List<Symbol> symbols) {
    Map<String, String> world = Collections.emptyMap();
    List<Node> setUp = List.of();
    int id = in.getInt();
    for (; id == SETTING; id = in.getInt()) {
      world = new TreeMap<>(world);
      world.put(in.getText(), in.getText());
    }
    for (; id == SET_UP; id = in.getInt()) {
      setUp = new ArrayList<>(setUp);
      setUp.add(Node.read(in, symbols));
    }
    Node[] arguments = Node.readAll(in, symbols);
    int[] roots = new int[in.getByte()];
    Node[] followUps = new Node[roots.length];
    for (int i = 0; i < roots.length; i++) {
      roots[i] = in.getByte();
      followUps[i] = Node.read(in, symbols);
    }
    return new Scenario(world, setUp, id < 0 ? null : symbols.get(id), arguments, roots, followUps);
  }

  boolean startsFresh() {
    return world.containsKey("fresh");
  }

  /** The settings take effect only once the receiver and the arguments are built. */
  boolean isLate() {
    return world.containsKey("late");
  }

  /** A double may answer as an unstubbed mock does, which no real collaborator need do. */
  boolean isLenient() {
    return world.containsKey("lenient");
  }

  /** The time that passes before the call. */
  long pauseMillis() {
    return world.containsKey("pause") ? Long.parseLong(world.get("pause")) : 0;
  }
}
