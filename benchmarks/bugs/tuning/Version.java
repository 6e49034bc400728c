package tuning;

import java.util.Objects;

public final class Version implements Comparable<Version> {
  private final int major;
  private final int minor;
  private final int patch;

  public Version(int major, int minor, int patch) {
    if (major < 0 || minor < 0 || patch < 0) {
      throw new IllegalArgumentException("negative part");
    }
    this.major = major;
    this.minor = minor;
    this.patch = patch;
  }

  public static Version parse(String text) {
    String[] parts = text.trim().split("\\.");
    if (parts.length != 3) {
      throw new IllegalArgumentException("not a version: " + text);
    }
    int major = Integer.parseInt(parts[0]);
    int minor = Integer.parseInt(parts[1]);
    int patch = Integer.parseInt(parts[2]);
    // bug: int patch = Integer.parseInt(parts[1]);
    return new Version(major, minor, patch);
  }

  public int major() {
    return major;
  }

  public int minor() {
    return minor;
  }

  public int patch() {
    return patch;
  }

  public Version nextPatch() {
    return new Version(major, minor, patch + 1);
  }

  public Version nextMinor() {
    return new Version(major, minor + 1, 0);
    // bug: return new Version(major, minor + 1, patch);
  }

  @Override
  public int compareTo(Version other) {
    if (major != other.major) {
      return Integer.compare(major, other.major);
    }
    if (minor != other.minor) {
      return Integer.compare(minor, other.minor);
    }
    return Integer.compare(patch, other.patch);
    // bug: return Integer.compare(other.patch, patch);
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Version that && compareTo(that) == 0;
  }

  @Override
  public int hashCode() {
    return Objects.hash(major, minor, patch);
  }

  @Override
  public String toString() {
    return major + "." + minor + "." + patch;
  }
}
