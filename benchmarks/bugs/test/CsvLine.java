package test;

import java.util.ArrayList;
import java.util.List;

public final class CsvLine {
  private CsvLine() {}

  public static String quote(String field) {
    if (field.contains(",") || field.contains("\"") || field.contains("\n")) {
      // bug: if (field.contains(",") || field.contains("\"")) {
      return "\"" + field.replace("\"", "\"\"") + "\"";
      // bug: return "\"" + field + "\"";
    }
    return field;
  }

  public static String join(List<String> fields) {
    List<String> quoted = new ArrayList<>();
    for (String field : fields) {
      quoted.add(quote(field));
    }
    return String.join(",", quoted);
  }

  public static List<String> split(String line) {
    List<String> fields = new ArrayList<>();
    StringBuilder field = new StringBuilder();
    boolean inQuotes = false;
    for (int i = 0; i < line.length(); i++) {
      char c = line.charAt(i);
      if (inQuotes && line.startsWith("\"\"", i)) {
        field.append('"');
        i++;
      } else if (c == '"') {
        inQuotes = !inQuotes;
      } else if (c == ',' && !inQuotes) {
        // bug: } else if (c == ',') {
        fields.add(field.toString());
        field.setLength(0);
      } else {
        field.append(c);
      }
    }
    fields.add(field.toString());
    return fields;
  }
}
