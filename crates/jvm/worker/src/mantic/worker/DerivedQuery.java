package mantic.worker;

import java.lang.annotation.Annotation;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The queries of a Spring Data repository, whose names say which records they select. */
final class DerivedQuery {
  private static final Pattern NAME =
      Pattern.compile("(?:find|get|read|exists|count)\\w*?By(\\w+)");

  /** With these, two properties may stand for one column. */
  private static final Pattern SHARES_COLUMN =
      Pattern.compile(".*(MapsId|PrimaryKeyJoinColumn|Formula|insertable=false).*");

  private DerivedQuery() {}

  /** Whether the two look for the same value in different properties, so that they do not agree. */
  static boolean selectOtherRecords(Interaction was, Interaction is) {
    if (was.target.id != is.target.id
        || was.digest != is.digest
        || was.arguments.length != 1
        || was.name().equals(is.name())) {
      return false;
    }
    try {
      // A property that one version lacks may only have been renamed.
      for (Interaction version : List.of(was, is)) {
        Class<?> entity = entityOf(((TestDouble) version.target).type);
        String one = propertyOf(was, entity);
        String other = propertyOf(is, entity);
        if (one == null || other == null || one.equalsIgnoreCase(other)) {
          return false;
        }
      }
      return true;
    } catch (LinkageError | TypeNotPresentException unreadable) {
      return false;
    }
  }

  private static Class<?> entityOf(Class<?> repository) {
    for (Type parent : repository.getGenericInterfaces()) {
      if (parent instanceof ParameterizedType generic
          && generic.getTypeName().matches("org\\.springframework\\.data\\.[\\w.]*Repository<.*")
          && generic.getActualTypeArguments()[0] instanceof Class<?> entity) {
        return entity;
      }
    }
    return null;
  }

  /** The names of its fields, joined. Null unless the query compares just one property. */
  private static String propertyOf(Interaction call, Class<?> entity) {
    Matcher name = NAME.matcher(call.name());
    boolean hasOwnText =
        Arrays.stream(call.method.getAnnotations())
            .anyMatch(it -> it.annotationType().getName().matches(".*(Query|Aggregation)"));
    if (entity == null || !name.matches() || hasOwnText || call.method.isDefault()) {
      return null;
    }
    for (Field field : name.group(1).equals("Id") ? fieldsOf(entity) : List.<Field>of()) {
      if (has(field, Pattern.compile(".*\\.(Embedded)?Id\\(.*"))) {
        return field.getName();
      }
    }
    return resolved(name.group(1).replace("_", ""), entity);
  }

  private static String resolved(String words, Class<?> holder) {
    for (Field field : fieldsOf(holder)) {
      String name = field.getName();
      if (words.regionMatches(true, 0, name, 0, name.length()) && !has(field, SHARES_COLUMN)) {
        String rest = words.substring(name.length());
        String inner = rest.isEmpty() ? "" : resolved(rest, field.getType());
        if (inner != null) {
          return name + inner;
        }
      }
    }
    return null;
  }

  private static boolean has(Field field, Pattern annotation) {
    return Arrays.stream(field.getAnnotations())
        .map(Annotation::toString)
        .anyMatch(annotation.asMatchPredicate());
  }

  private static List<Field> fieldsOf(Class<?> type) {
    List<Field> fields = new ArrayList<>();
    for (Class<?> at = type; at != null && Version.isUnderTest(at); at = at.getSuperclass()) {
      fields.addAll(List.of(at.getDeclaredFields()));
    }
    fields.removeIf(it -> Modifier.isStatic(it.getModifiers()));
    return fields;
  }
}
