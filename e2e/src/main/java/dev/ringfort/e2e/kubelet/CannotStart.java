package dev.ringfort.e2e.kubelet;

/** Why a container stays waiting, in the words that {@code kubectl get pods} and {@code describe} will show. */
final class CannotStart extends RuntimeException {
    private final String reason;

    CannotStart(String reason, String message) {
        super(message);
        this.reason = reason;
    }

    static CannotStart misconfigured(String message) {
        return new CannotStart("CreateContainerConfigError", message);
    }

    static CannotStart unsupported(String feature) {
        return misconfigured("the kubelet stand-in does not support " + feature);
    }

    String reason() {
        return reason;
    }
}
