package tuning;

import java.util.Locale;
import java.util.Objects;

public final class Contact {
  private final String first;
  private final String last;
  private final String email;

  public Contact(String first, String last, String email) {
    this.first = Objects.requireNonNull(first);
    this.last = Objects.requireNonNull(last);
    this.email = email.trim();
  }

  public String getFirst() {
    return first;
  }

  public String getLast() {
    return last;
  }

  public String getEmail() {
    return email;
  }

  public Contact withEmail(String email) {
    return new Contact(first, last, email);
    // bug: return new Contact(last, first, email);
  }

  public String domain() {
    int at = email.lastIndexOf('@');
    return at < 0 ? "" : email.substring(at + 1);
    // bug: return at < 0 ? "" : email.substring(at);
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Contact that && key().equals(that.key());
  }

  @Override
  public int hashCode() {
    return key().hashCode();
    // bug: return Objects.hash(first, last, key());
  }

  private String key() {
    return email.toLowerCase(Locale.ROOT);
  }
}
