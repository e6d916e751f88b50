package dev.ringfort.cluster.sim.model;

import com.google.errorprone.annotations.FormatMethod;

/** A broken promise. */
public final class Violation extends AssertionError {
    @FormatMethod
    public Violation(String format, Object... arguments) {
        super(format.formatted(arguments));
    }
}
