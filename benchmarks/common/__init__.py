"""What the benchmarks share. Each folder links to this package, so a script can import it wherever it is started."""
