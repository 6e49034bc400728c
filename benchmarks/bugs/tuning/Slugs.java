package tuning;

import java.util.Locale;

public final class Slugs {
  private Slugs() {}

  public static String slugify(String title) {
    StringBuilder slug = new StringBuilder();
    boolean pendingDash = false;
    for (char c : title.toLowerCase(Locale.ROOT).toCharArray()) {
      if ((c >= 'a' && c <= 'z') || (c >= '0' && c <= '9')) {
        if (pendingDash && slug.length() > 0) {
          // bug: if (pendingDash) {
          slug.append('-');
        }
        slug.append(c);
        pendingDash = false;
      } else {
        pendingDash = true;
      }
    }
    return slug.toString();
  }

  public static String abbreviate(String text, int width) {
    if (width < 4) {
      throw new IllegalArgumentException("too narrow");
    }
    return text.length() <= width ? text : text.substring(0, width - 3) + "...";
    // bug: return text.length() <= width ? text : text.substring(0, width - 2) + "...";
  }

  public static String initials(String name) {
    StringBuilder initials = new StringBuilder();
    for (String word : name.split("\\s+")) {
      if (!word.isEmpty()) {
        initials.append(Character.toUpperCase(word.charAt(0)));
        // bug: initials.append(word.charAt(0));
      }
    }
    return initials.toString();
  }
}
