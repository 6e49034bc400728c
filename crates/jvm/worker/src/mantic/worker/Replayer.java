package mantic.worker;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import mantic.runtime.Guard;
import mantic.runtime.Scratch;
import mantic.runtime.Settings;
import mantic.runtime.Statics;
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

  /** {@code clock} is the time at which it is to run, or empty for any. */
  record Witness(String java, String clock) {}

  private final int side;
  private final Version version;
  private final Libraries libraries;
  private final WitnessCompiler compiler;

  Replayer(int side, Version version, Libraries libraries) throws IOException {
    this.side = side;
    this.version = version;
    this.libraries = libraries;
    compiler = new WitnessCompiler(libraries.around(version.classPath));
  }

  void replay(List<Witness> witnesses, long stepLimit, Reply reply) {
    WitnessCompiler.Compiled compiled =
        compiler.compile(witnesses.stream().map(Witness::java).toList());
    for (int i = 0; i < witnesses.size(); i++) {
      Watchdog.startCase(i);
      if (compiled.errors().containsKey(i)) {
        reply.putByte(DOES_NOT_COMPILE).putText(compiled.errors().get(i));
        continue;
      }
      Runs runs = new Runs(witnesses.get(i), WitnessCompiler.className(i), compiled.classes());
      Observation observation = runs.steady(stepLimit, REPEATS);
      // One that changes static state holds on fresh classes only, which is all that it claims.
      observation = observation == null ? runs.steady(stepLimit, 1) : observation;
      reply.putByte(observation == null ? UNSTEADY : GAVE);
      if (observation != null) {
        observation.write(reply);
      }
    }
  }

  private final class Runs {
    private final Witness witness;
    private final String name;
    private final Map<String, byte[]> classes;

    Runs(Witness witness, String name, Map<String, byte[]> classes) {
      this.witness = witness;
      this.name = name;
      this.classes = classes;
    }

    /** What the witness gives every time, or null. */
    Observation steady(long stepLimit, int mostOnOneLoader) {
      // Mockito makes its classes anew for each loader, which takes long.
      boolean mocks = witness.java.contains(Libraries.MOCKITO);
      int loaders = mostOnOneLoader > 1 ? 1 : mocks ? 3 : REPEATS;
      Observation first = null;
      int world = World.REAL;
      for (int loaded = 0; loaded < loaders; loaded++) {
        ClassLoader loader = version.newLoader(classes, mocks ? libraries : null);
        for (int run = 0; run < Math.min(mostOnOneLoader, REPEATS / loaders); run++) {
          World.enter(world++, witness.clock.isEmpty() ? null : witness.clock);
          Observation observation = run(loader, stepLimit);
          if (observation.kind() == Observation.STOPPED) {
            return observation;
          } else if (first != null && !first.isSameAs(observation)) {
            return null;
          }
          first = observation;
          boolean isQuick = !mocks && Version.isQuickToReload(loader);
          boolean needsMore = World.wasConsulted() && isQuick;
          loaders = needsMore ? Math.max(loaders, LOADERS_IF_LEFT_TO_CHANCE) : loaders;
        }
      }
      return first;
    }

    private Observation run(ClassLoader loader, long stepLimit) {
      Watchdog.progress(side);
      Thread.currentThread().setContextClassLoader(loader);
      Settings.choose(Collections.emptyMap());
      Statics.doubles = Map.of();
      Guard.begin(stepLimit);
      Outcome outcome;
      try {
        Object value = loader.loadClass(name).getMethod("run").invoke(null);
        outcome = Outcome.returning(Observation.print(value));
      } catch (InvocationTargetException e) {
        outcome = Outcome.throwing(e.getCause());
      } catch (Throwable whilePrinting) {
        outcome = Outcome.throwing(new Symbol.Misfit(whilePrinting));
      } finally {
        Guard.end();
        Scratch.empty();
        Thread.currentThread().setContextClassLoader(Replayer.class.getClassLoader());
      }
      return outcome.returned()
          ? Observation.text(outcome.value())
          : Observation.ofFailure(outcome);
    }
  }
}
