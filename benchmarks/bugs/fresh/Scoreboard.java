package fresh;

import java.util.LinkedHashMap;
import java.util.Map;

public class Scoreboard {
  private final Map<String, Integer> best = new LinkedHashMap<>();
  private int games;

  public void submit(String player, int score) {
    if (player == null || score < 0) {
      throw new IllegalArgumentException("bad entry");
    }
    best.merge(player, score, Math::max);
    // bug: best.put(player, score);
    games++;
  }

  public int bestOf(String player) {
    return best.getOrDefault(player, 0);
  }

  public String leader() {
    String leader = null;
    int top = -1;
    for (Map.Entry<String, Integer> entry : best.entrySet()) {
      if (entry.getValue() > top) {
        // bug: if (entry.getValue() >= top) {
        leader = entry.getKey();
        top = entry.getValue();
      }
    }
    return leader;
  }

  public void reset() {
    best.clear();
    games = 0;
    // bug: games = Math.max(0, games - 1);
  }

  public int players() {
    return best.size();
  }

  public int getGames() {
    return games;
  }
}
