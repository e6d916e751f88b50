package dev.ringfort.admin.tls;

import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;

/** The time in which a certificate holds. */
public record Validity(Instant from, Instant until) {
    static Validity of(X509Certificate certificate) {
        return new Validity(
                certificate.getNotBefore().toInstant(),
                certificate.getNotAfter().toInstant());
    }

    /** The last third is for its successor to spread in, and for somebody to notice if it does not. */
    public boolean isDue(Instant now) {
        return isInLastPart(3, now);
    }

    /** In the last tenth, whoever renews it is long overdue. */
    public boolean isOverdue(Instant now) {
        return isInLastPart(10, now);
    }

    private boolean isInLastPart(int parts, Instant now) {
        return now.isAfter(until.minus(Duration.between(from, until).dividedBy(parts)));
    }
}
