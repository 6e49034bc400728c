package mantic.worker;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.util.List;
import java.util.Map;
import mantic.runtime.Guard;
import mantic.runtime.World;

/** Runs witnesses as a user would: compiled by javac, on freshly loaded classes. */
final class Replayer {
  private static final int GAVE = 0;
  private static final int UNSTEADY = 1;
  private static final int DOES_NOT_COMPILE = 2;

  /** Enough that a coin, such as the order of two identity hashes, does not agree by luck. */
  private static final int REPEATS = 16;

  /** Static seeds and the hashes of enum constants change only with the class loader. */
  private static final int LOADERS_IF_LEFT_TO_CHANCE = 6;

  private final int side;
  private final Version version;
  private final WitnessCompiler compiler;

  Replayer(int side, Version version) throws IOException {
    this.side = side;
    this.version = version;
    compiler = new WitnessCompiler(version);
  }

  void replay(List<String> witnesses, long stepLimit, Reply reply) {
    WitnessCompiler.Compiled compiled = compiler.compile(witnesses);
    for (int i = 0; i < witnesses.size(); i++) {
      Watchdog.startCase(i);
      if (compiled.errors().containsKey(i)) {
        reply.putByte(DOES_NOT_COMPILE).putText(compiled.errors().get(i));
        continue;
      }
      Observation observation =
          steadyObservation(WitnessCompiler.className(i), compiled.classes(), stepLimit);
      reply.putByte(observation == null ? UNSTEADY : GAVE);
      if (observation != null) {
        observation.write(reply);
      }
    }
  }

  /** What the witness gives every time, or null. */
  private Observation steadyObservation(String name, Map<String, byte[]> classes, long stepLimit) {
    Observation first = null;
    int world = World.REAL;
    int loaders = 1;
    for (int loaded = 0; loaded < loaders; loaded++) {
      ClassLoader loader = version.newLoader(classes);
      for (int repeat = 0; repeat < REPEATS / loaders; repeat++) {
        World.enter(world++);
        Observation observation = run(loader, name, stepLimit);
        if (observation.kind() == Observation.STOPPED) {
          return observation;
        } else if (first != null && !first.isSameAs(observation)) {
          return null;
        }
        first = observation;
        loaders = World.wasConsulted() ? LOADERS_IF_LEFT_TO_CHANCE : loaders;
      }
    }
    return first;
  }

  private Observation run(ClassLoader loader, String name, long stepLimit) {
    Watchdog.progress(side);
    Thread.currentThread().setContextClassLoader(loader);
    Guard.begin(stepLimit);
    Outcome outcome;
    try {
      outcome =
          Outcome.returning(
              Observation.print(loader.loadClass(name).getMethod("run").invoke(null)));
    } catch (InvocationTargetException e) {
      outcome = Outcome.throwing(e.getCause());
    } catch (Throwable whilePrinting) {
      outcome = Outcome.throwing(new Symbol.Misfit(whilePrinting));
    } finally {
      Guard.end();
      Thread.currentThread().setContextClassLoader(Replayer.class.getClassLoader());
    }
    return outcome.returned()
        ? new Observation(Observation.VALUE, "" + outcome.value())
        : Observation.ofFailure(outcome);
  }
}
