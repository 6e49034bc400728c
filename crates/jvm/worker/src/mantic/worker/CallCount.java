package mantic.worker;

/** How often the call has called a method of a collaborator. Only a made-up one can tell. */
record CallCount(String method, Node collaborator) implements Node {
  @Override
  public Object evaluate(Run run) throws Throwable {
    Object object = collaborator.evaluate(run);
    ProxyHandler target = ProxyHandler.behind(object);
    boolean isHeard =
        target instanceof TestDouble || (target != null && target.id != ProxyHandler.UNWATCHED);
    if (object != null && !isHeard) {
      throw new IllegalStateException("it keeps no count");
    }
    int count = 0;
    for (Interaction call : run.interactions) {
      count += call.isInCall && call.target == target && call.name().equals(method) ? 1 : 0;
    }
    return count;
  }
}
