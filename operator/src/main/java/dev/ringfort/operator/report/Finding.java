package dev.ringfort.operator.report;

import static java.util.Objects.requireNonNullElse;

import dev.ringfort.admin.Move;
import io.fabric8.kubernetes.client.KubernetesClientException;

/** One thing that keeps a resource from being ready, in a sentence that names the cause and any remedy. */
public record Finding(Reason reason, String message) {

    /** An error that no rule foresaw. */
    public static Finding failure(String attempt, Exception error) {
        return failure(Reason.RECONCILE_FAILED, attempt, error);
    }

    /** In the API server's or the node's own words, where the error came from there. */
    public static Finding failure(Reason reason, String attempt, Exception error) {
        String cause = error instanceof KubernetesClientException e && e.getStatus() != null
                ? e.getStatus().getMessage()
                : error.getMessage();
        return reason.because("Could not %s: %s", attempt, sentence(requireNonNullElse(cause, error.toString())));
    }

    /** A move of data, how far it has come, and what it waits for. */
    public static Finding moving(Move move) {
        String step = switch (move.step()) {
            case MERGING -> "the old replicas are being made equal";
            case COPYING -> move.percent() + "% is copied";
            case SWITCHING -> "reads are going over to the new replicas";
        };
        return move.obstacle() == null
                ? Reason.DATA_MOVING.because("Data is moving: %s.", step)
                : Reason.DATA_MOVING.because("Data is moving: %s. It waits: %s", step, sentence(move.obstacle()));
    }

    private static String sentence(String text) {
        return text.endsWith(".") ? text : text + ".";
    }
}
