package mantic.sources;

import com.sun.source.util.JavacTask;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.ExecutableType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.type.TypeVariable;
import javax.lang.model.util.Elements;
import javax.lang.model.util.Types;

/**
 * Writes the classes that wrapped calls go through. Each has the signatures of the class that it
 * stands for, so overloads, conversions and inference turn out as they did.
 */
final class Proxies {
  /** Its head has everything but the methods. */
  static final class Proxy {
    String name;
    String folder;
    String head;

    String file() {
      return folder + name + ".java";
    }
  }

  private static final String HEAD =
      """
      /** Calls a {@link %2$s} between its oracles. */
      @SuppressWarnings({"deprecation", "rawtypes", "removal", "static", "unchecked", "varargs"})
      public final class %1$s%3$s {
        private final %2$s%4$s self;

        private %1$s(%2$s%4$s self) {
          this.self = self;
        }

        public static %5$s%1$s%4$s on(%2$s%4$s self) {
          return new %1$s%4$s(self);
        }
      """;

  private static final String METHOD =
      """

        %s {
          OracleCall call = OracleCall.begin("%s", %s, new Object[] {%s});
          %s result%s;
          try {
            %s;
          } catch (Throwable thrown) {
            call.threw(thrown);
            throw thrown;
          }
          call.returned(result);%s
        }
      """;

  /** Their package and a dot, or nothing. */
  final String prefix;

  private final Types types;
  private final Elements elements;
  private final Map<TypeElement, Proxy> proxies = new LinkedHashMap<>();

  Proxies(JavacTask task, String prefix) {
    this.types = task.getTypes();
    this.elements = task.getElements();
    this.prefix = prefix;
  }

  static String makerName(TypeElement type, boolean isRaw) {
    return (isRaw ? "newRaw" : "new") + type.getSimpleName();
  }

  /** As {@code OracleCall} names it. */
  String member(ExecutableElement method, TypeElement through) {
    String params = joined(method.getParameters(), ",", it -> binaryName(it.asType()));
    String owner = hasReceiver(method) ? "" : elements.getBinaryName(through) + ".";
    return owner + method.getSimpleName() + "(" + params + ")";
  }

  /** Gives the site a method of that class's proxy, or an obstacle. */
  boolean assign(Site site, ExecutableElement method, TypeElement type, boolean isRaw) {
    TypeMirror owner = types.erasure(method.getEnclosingElement().asType());
    if (!isNameable(type) || !types.isSubtype(types.erasure(type.asType()), owner)) {
      site.obstacle = "its class cannot be named from another package";
      return false;
    }
    site.obstacle = null;
    site.proxy = proxies.get(type) == null ? newProxy(type) : proxies.get(type);
    site.method = method(method, type, isRaw);
    return true;
  }

  /** With the methods that the wrapped sites call. */
  List<Source> sources(List<Site> sites) {
    List<Source> sources = new ArrayList<>();
    for (Proxy proxy : proxies.values()) {
      StringBuilder text = new StringBuilder(proxy.head);
      Map<Long, String> methodAt = new HashMap<>();
      long firstLine = proxy.head.lines().count() + 1;
      sites.stream()
          .filter(site -> site.proxy == proxy && site.isWrapped())
          .map(site -> site.method)
          .distinct()
          .forEach(
              method -> {
                text.append(method);
                method.lines().forEach(line -> methodAt.put(firstLine + methodAt.size(), method));
              });
      if (!methodAt.isEmpty()) {
        sources.add(new Source(proxy.file(), text + "}\n", StandardCharsets.UTF_8, methodAt));
      }
    }
    return sources;
  }

  private boolean isNameable(TypeElement type) {
    for (Element at = type; at instanceof TypeElement; at = at.getEnclosingElement()) {
      if (!at.getModifiers().contains(Modifier.PUBLIC)) {
        return false;
      }
    }
    return prefix.isEmpty() || !elements.getPackageOf(type).isUnnamed();
  }

  private Proxy newProxy(TypeElement type) {
    Proxy proxy = new Proxy();
    long namesakes =
        proxies.keySet().stream().filter(it -> it.getSimpleName() == type.getSimpleName()).count();
    proxy.name = "Watched" + type.getSimpleName() + (namesakes == 0 ? "" : "_" + (namesakes + 1));
    proxy.folder = prefix.replace('.', '/');
    List<TypeMirror> variables = variables(type);
    String declared = declaration(variables);
    String line = prefix.isEmpty() ? "" : "package " + prefix.replaceFirst("\\.$", ";\n\n");
    proxy.head =
        line
            + HEAD.formatted(
                proxy.name,
                type.getQualifiedName(),
                declared.strip(),
                bracketed(joined(variables, ", ", Proxies::written)),
                declared);
    proxies.put(type, proxy);
    return proxy;
  }

  private String method(ExecutableElement method, TypeElement type, boolean isRaw) {
    TypeMirror own = isRaw ? types.erasure(type.asType()) : type.asType();
    ExecutableType signature = (ExecutableType) types.asMemberOf((DeclaredType) own, method);
    boolean creates = method.getKind() == ElementKind.CONSTRUCTOR;
    List<TypeMirror> variables = creates && !isRaw ? variables(type) : new ArrayList<>();
    variables.addAll(signature.getTypeVariables());
    List<String> names = new ArrayList<>();
    List<String> params = new ArrayList<>();
    for (TypeMirror param : signature.getParameterTypes()) {
      names.add("a" + names.size());
      boolean isSpread = method.isVarArgs() && names.size() == method.getParameters().size();
      String written = isSpread ? written(param).replaceFirst("\\[]$", "...") : written(param);
      params.add(
          written.replaceFirst("\\.\\.\\.$", isSpread ? "..." : "[]") + " a" + params.size());
    }
    String name = creates ? makerName(type, isRaw) : method.getSimpleName().toString();
    String result = written(creates ? own : signature.getReturnType());
    String thrown = joined(signature.getThrownTypes(), ", ", Proxies::written);
    String head =
        (method.getAnnotation(SafeVarargs.class) == null ? "" : "@SafeVarargs ")
            + (hasReceiver(method) ? "public final " : "public static ")
            + (declaration(variables) + result + " " + name)
            + ("(" + String.join(", ", params) + ")")
            + (thrown.isEmpty() ? "" : " throws " + thrown);
    String target = hasReceiver(method) ? "self." : type.getQualifiedName() + ".";
    String chosen = bracketed(joined(signature.getTypeVariables(), ", ", Proxies::written));
    String call =
        (creates ? "new " + result : target + chosen + name) + "(" + String.join(", ", names) + ")";
    if (hasReceiver(method)) {
      names.add(0, "self");
    }
    boolean isVoid = !creates && signature.getReturnType().getKind() == TypeKind.VOID;
    return METHOD.formatted(
        head,
        member(method, type),
        hasReceiver(method),
        String.join(", ", names),
        isVoid ? "Object" : result,
        isVoid ? " = null" : "",
        isVoid ? call : "result = " + call,
        isVoid ? "" : "\n    return result;");
  }

  private static boolean hasReceiver(ExecutableElement method) {
    return method.getKind() == ElementKind.METHOD
        && !method.getModifiers().contains(Modifier.STATIC);
  }

  private String binaryName(TypeMirror type) {
    TypeMirror erased = types.erasure(type);
    if (erased instanceof ArrayType array) {
      return binaryName(array.getComponentType()) + "[]";
    }
    return types.asElement(erased) instanceof TypeElement element
        ? elements.getBinaryName(element).toString()
        : written(erased);
  }

  private static List<TypeMirror> variables(TypeElement type) {
    return new ArrayList<>(type.getTypeParameters().stream().map(Element::asType).toList());
  }

  /** With a space after it, if there is one. */
  private static String declaration(List<TypeMirror> variables) {
    Function<TypeMirror, String> declared =
        it -> written(it) + " extends " + written(((TypeVariable) it).getUpperBound());
    String list =
        joined(variables, ", ", declared).replaceAll(" extends java.lang.Object(?=,|$)", "");
    return list.isEmpty() ? "" : bracketed(list) + " ";
  }

  /** javac prints a type's annotations where they may not stand. */
  private static String written(TypeMirror type) {
    return type.toString().replaceAll("@[\\w.$]+(\\([^)]*\\))? ?", "");
  }

  private static String bracketed(String list) {
    return list.isEmpty() ? "" : "<" + list + ">";
  }

  private static <T> String joined(List<? extends T> all, String comma, Function<T, String> text) {
    return all.stream().map(text).collect(Collectors.joining(comma));
  }
}
