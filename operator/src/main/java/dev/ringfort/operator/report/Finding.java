package dev.ringfort.operator.report;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.client.KubernetesClientException;

/** One thing that keeps a resource from being ready, in a sentence that names the cause and any remedy. */
public record Finding(Reason reason, String message) {

    /** An error that no rule foresaw, in the API server's own words where it came from there. */
    public static Finding failure(String attempt, Exception error) {
        String cause = error instanceof KubernetesClientException e && e.getStatus() != null
                ? e.getStatus().getMessage()
                : error.getMessage();
        String sentence = requireNonNullElse(cause, error.toString()).replaceFirst("\\.?$", ".");
        return Reason.RECONCILE_FAILED.because("Could not %s: %s", attempt, sentence);
    }
}
