package mantic.worker;

import java.util.List;

/**
 * One input: a call, and follow-ups that look at what it left behind. Those see the roots as their
 * locals: the result, then the receiver and the arguments. With no member, the result is the first
 * argument.
 */
record Scenario(Symbol member, Node[] arguments, int[] followedRoots, Node[] followUps) {
  /** The root of follow-ups that look at static state. It has no digest, so they always run. */
  static final int STATICS = 31;

  static Scenario read(Request in, List<Symbol> symbols) {
    int id = in.getInt();
    Node[] arguments = Node.readAll(in, symbols);
    int[] roots = new int[in.getByte()];
    Node[] followUps = new Node[roots.length];
    for (int i = 0; i < roots.length; i++) {
      roots[i] = in.getByte();
      followUps[i] = Node.read(in, symbols);
    }
    return new Scenario(id < 0 ? null : symbols.get(id), arguments, roots, followUps);
  }
}
