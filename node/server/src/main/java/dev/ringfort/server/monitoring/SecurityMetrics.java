package dev.ringfort.server.monitoring;

import dev.ringfort.server.login.Logins;
import dev.ringfort.server.tls.NodeTls;
import io.prometheus.client.Collector;
import io.prometheus.client.CounterMetricFamily;
import io.prometheus.client.GaugeMetricFamily;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Refused logins, and when the certificate ends. Neither names a role. */
public final class SecurityMetrics extends Collector {
    private final Logins logins;
    private final @Nullable NodeTls tls;

    public SecurityMetrics(Logins logins, @Nullable NodeTls tls) {
        this.logins = logins;
        this.tls = tls;
    }

    @Override
    public List<MetricFamilySamples> collect() {
        List<MetricFamilySamples> all = new ArrayList<>();
        all.add(new CounterMetricFamily(
                "ringfort_logins_refused", "Logins that were refused.", (double) logins.refused()));
        if (tls != null) {
            all.add(new GaugeMetricFamily(
                    "ringfort_certificate_expiry_timestamp_seconds", "When the certificate in use ends.", (double)
                            tls.credentials().validity().until().getEpochSecond()));
        }
        return all;
    }
}
