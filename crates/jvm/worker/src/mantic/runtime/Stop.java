package mantic.runtime;

/** Why a call was ended from outside. The order is part of the protocol. */
public enum Stop {
  STEPS,
  HEAP,
  STACK,
  BLOCKED,
  EXIT,
  FILE,
  PROCESS,
  NETWORK,
  THREADS,
  NATIVE,
  READ
}
