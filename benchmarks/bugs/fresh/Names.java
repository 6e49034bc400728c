package fresh;

public final class Names {
  private Names() {}

  public static String initials(String name) {
    StringBuilder initials = new StringBuilder();
    for (String word : name.trim().split("[ -]+")) {
      // bug: for (String word : name.trim().split(" +")) {
      if (!word.isEmpty()) {
        initials.append(Character.toUpperCase(word.charAt(0)));
      }
    }
    return initials.toString();
  }

  public static String mask(String text, int visible) {
    if (visible < 0) {
      throw new IllegalArgumentException("negative count");
    }
    int hidden = Math.max(0, text.length() - visible);
    return "*".repeat(hidden) + text.substring(hidden);
    // bug: return "*".repeat(hidden) + text.substring(0, text.length() - hidden);
  }

  public static String snakeCase(String camel) {
    StringBuilder snake = new StringBuilder();
    for (int i = 0; i < camel.length(); i++) {
      char c = camel.charAt(i);
      if (Character.isUpperCase(c) && i > 0) {
        // bug: if (Character.isUpperCase(c)) {
        snake.append('_');
      }
      snake.append(Character.toLowerCase(c));
    }
    return snake.toString();
  }
}
