package dev.ringfort.cluster.sim.world;

import dev.ringfort.core.sim.Simulation;
import java.io.PrintStream;
import java.util.Locale;

/** Prints what happens in a run, with the simulated second and the node. Without a stream it is off. */
public record Trace(Simulation simulation, PrintStream out) {
    public boolean isOn() {
        return out != null;
    }

    public void add(String line) {
        out.printf(Locale.ROOT, "%11.6f %-7s %s%n", simulation.nanos() / 1e9, simulation.process(), line);
    }
}
