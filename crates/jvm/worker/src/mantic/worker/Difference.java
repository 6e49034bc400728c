package mantic.worker;

import java.util.List;

/**
 * Something that differs between two runs.
 *
 * @param index of the root, or of the follow-up
 * @param observer the name of the one that saw it, which on the other end writes the witness
 * @param details what else that one needs to know
 */
record Difference(
    boolean isInFollowUp,
    int index,
    String observer,
    List<String> details,
    Observation older,
    Observation newer) {
  /** In something that the call itself did. */
  static Difference inCall(String observer, Object older, Object newer, Object... details) {
    List<String> texts = List.of(details).stream().map(String::valueOf).toList();
    return new Difference(
        false, 0, observer, texts, Observation.text(older), Observation.text(newer));
  }

  /** One that no witness can show. {@code kind} is named as in {@code jvm::Note}. */
  static Difference note(String kind, String detail) {
    return new Difference(false, 0, kind, List.of(detail), null, null);
  }

  boolean isNote() {
    return older == null;
  }

  Difference at(boolean isFollowUp, int place) {
    return new Difference(isFollowUp, place, observer, details, older, newer);
  }

  boolean isSameAs(Difference other) {
    return other != null
        && isInFollowUp == other.isInFollowUp
        && index == other.index
        && observer.equals(other.observer)
        && details.equals(other.details)
        && (isNote() || (older.isSameAs(other.older) && newer.isSameAs(other.newer)));
  }

  void write(Reply reply, int rootsApart, boolean isAfterThrow, boolean exits, boolean waits) {
    reply.putFlag(isInFollowUp).putByte(index).putText(observer).putTexts(details);
    reply.putInt(rootsApart).putFlag(isAfterThrow).putFlag(exits).putFlag(waits);
    older.write(reply);
    newer.write(reply);
  }
}
