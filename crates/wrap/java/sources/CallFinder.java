package mantic.sources;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.ImportTree;
import com.sun.source.tree.MemberReferenceTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.ParameterizedTypeTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import com.sun.source.util.Trees;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.Types;
import mantic.sources.Source.Edit;

/** Finds the calls that may reach a member with oracles, and the edits that wrap each. */
final class CallFinder extends TreePathScanner<Void, Void> {
  private final Trees trees;
  private final Types types;
  private final Proxies proxies;

  /** For each member, as {@code OracleCall} names it, the classes that have oracles for it. */
  private final Map<String, List<TypeMirror>> owners = new HashMap<>();

  private CompilationUnitTree unit;
  private Source source;
  private List<Site> sites;

  /** Each of the members is a line with its name, a tab, and the qualified name of a class. */
  CallFinder(JavacTask task, List<String> members, Proxies proxies) {
    this.trees = Trees.instance(task);
    this.types = task.getTypes();
    this.proxies = proxies;
    for (String line : members) {
      String[] fields = line.split("\t");
      TypeMirror owner = types.erasure(task.getElements().getTypeElement(fields[1]).asType());
      owners.computeIfAbsent(fields[0], unused -> new ArrayList<>()).add(owner);
    }
  }

  List<Site> sites(CompilationUnitTree unit, Source source) {
    this.unit = unit;
    this.source = source;
    sites = new ArrayList<>();
    source.endOfHead = unit.getPackage() == null ? 0 : end(unit.getPackage());
    for (ImportTree line : unit.getImports()) {
      source.endOfHead = end(line);
    }
    scan(unit, null);
    return sites;
  }

  @Override
  public Void visitMethodInvocation(MethodInvocationTree call, Void unused) {
    ExpressionTree select = call.getMethodSelect();
    if (element(select) instanceof ExecutableElement method
        && method.getKind() == ElementKind.METHOD) {
      ExpressionTree target = select instanceof MemberSelectTree dot ? dot.getExpression() : null;
      if (method.getModifiers().contains(Modifier.STATIC)) {
        wrapStatic(call, method, target);
      } else if (target != null && !target.toString().matches("(?s)(.*\\.)?super")) {
        wrapOnObject(call, method, target);
      } else if (target == null && hasOracles(method, owner(method))) {
        site(call, method).obstacle = "a subclass makes it on itself";
      }
    }
    return super.visitMethodInvocation(call, unused);
  }

  private void wrapStatic(Tree call, ExecutableElement method, ExpressionTree target) {
    boolean isOnClass = target == null || element(target) instanceof TypeElement;
    TypeElement named = target == null ? owner(method) : classOf(target, method);
    TypeElement owner = hasOracles(method, named) ? named : owner(method);
    Site site = hasOracles(method, owner) ? site(call, method) : null;
    if (site != null && !isOnClass) {
      site.obstacle = "it calls a static method on an object";
    } else if (site != null && proxies.assign(site, method, owner, false)) {
      int start = start(call);
      site.edits =
          List.of(
              target == null
                  ? new Edit(start, start, site.proxy.name + ".")
                  : new Edit(start, end(target), site.proxy.name));
    }
  }

  private void wrapOnObject(Tree call, ExecutableElement method, ExpressionTree target) {
    TypeElement type = classOf(target, method);
    Site site = hasOracles(method, type) ? site(call, method) : null;
    if (site != null
        && (proxies.assign(site, method, type, false)
            || proxies.assign(site, method, owner(method), false))) {
      site.edits =
          List.of(
              new Edit(start(target), start(target), site.proxy.name + ".on("),
              new Edit(end(target), end(target), ")"));
    }
  }

  @Override
  public Void visitNewClass(NewClassTree call, Void unused) {
    // That of an anonymous class is its own constructor, which has no oracles.
    if (trees.getElement(getCurrentPath()) instanceof ExecutableElement constructor
        && hasOracles(constructor, owner(constructor))) {
      wrapConstruction(call, constructor, site(call, constructor));
    }
    return super.visitNewClass(call, unused);
  }

  private void wrapConstruction(NewClassTree call, ExecutableElement constructor, Site site) {
    TypeElement type = owner(constructor);
    List<? extends Tree> given =
        call.getIdentifier() instanceof ParameterizedTypeTree it ? it.getTypeArguments() : null;
    boolean isRaw = given == null && !type.getTypeParameters().isEmpty();
    if (proxies.assign(site, constructor, type, isRaw)) {
      String arguments = "";
      if (given != null && !given.isEmpty()) {
        String written = source.text.substring(start(given.get(0)), end(call.getIdentifier()));
        arguments = "<" + written.replaceAll("\\s*[\r\n]\\s*", " ");
      }
      String callee = site.proxy.name + "." + arguments + Proxies.makerName(type, isRaw);
      site.edits = List.of(new Edit(start(call), end(call.getIdentifier()), callee));
    }
  }

  @Override
  public Void visitMemberReference(MemberReferenceTree reference, Void unused) {
    if (trees.getElement(getCurrentPath()) instanceof ExecutableElement method
        && hasOracles(method, classOf(reference.getQualifierExpression(), method))) {
      site(reference, method).obstacle = "it is a method reference";
    }
    return super.visitMemberReference(reference, unused);
  }

  /** An object may be of a class with oracles though its type is one above that. */
  private boolean hasOracles(ExecutableElement method, TypeElement type) {
    TypeMirror erased = types.erasure(type.asType());
    return owners.getOrDefault(proxies.member(method, type), List.of()).stream()
        .anyMatch(owner -> types.isSubtype(owner, erased) || types.isSubtype(erased, owner));
  }

  private Site site(Tree call, ExecutableElement method) {
    long line = unit.getLineMap().getLineNumber(start(call));
    String type = owner(method).getSimpleName().toString();
    String member =
        method.getKind() == ElementKind.METHOD
            ? type + "." + method.getSimpleName()
            : "new " + type;
    Site site = new Site(source, line, unit.getLineMap().getLineNumber(end(call)), member);
    // javac adds calls of its own, which stand nowhere in the text.
    if (end(call) > 0) {
      sites.add(site);
    }
    return site;
  }

  private TypeElement classOf(Tree target, ExecutableElement method) {
    TypeMirror type = trees.getTypeMirror(new TreePath(getCurrentPath(), target));
    boolean isClass = type != null && !type.getKind().name().matches("ARRAY|PACKAGE|ERROR");
    return isClass && types.asElement(types.erasure(type)) instanceof TypeElement element
        ? element
        : owner(method);
  }

  private static TypeElement owner(ExecutableElement method) {
    return (TypeElement) method.getEnclosingElement();
  }

  private Element element(Tree part) {
    return trees.getElement(new TreePath(getCurrentPath(), part));
  }

  private int start(Tree tree) {
    return (int) trees.getSourcePositions().getStartPosition(unit, tree);
  }

  private int end(Tree tree) {
    return (int) trees.getSourcePositions().getEndPosition(unit, tree);
  }
}
