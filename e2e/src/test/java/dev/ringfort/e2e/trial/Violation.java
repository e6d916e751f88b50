package dev.ringfort.e2e.trial;

import com.google.errorprone.annotations.FormatMethod;

/** A node has broken a promise. Any other exception means that the trial itself could not go on. */
final class Violation extends RuntimeException {
    @FormatMethod
    Violation(String format, Object... arguments) {
        super(format.formatted(arguments));
    }
}
