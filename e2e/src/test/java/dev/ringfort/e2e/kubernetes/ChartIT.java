package dev.ringfort.e2e.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringfort.e2e.program.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** The chart, without installing it. Every other scenario runs it where the Prometheus operator's CRDs are absent. */
class ChartIT {
    @Test
    void helmFindsNoFault() {
        assertThat(Program.of(
                                "helm",
                                "lint",
                                "--strict",
                                Chart.FOLDER,
                                "--set",
                                "monitoring.alerts.enabled=true,monitoring.podMonitors.enabled=true,monitoring.dashboard.enabled=true")
                        .run())
                .contains("0 chart(s) failed");
    }

    @Test
    void theSchemaRefusesWrongAndMisspeltValues() {
        Program.Outcome refused = Chart.template("--set", "logFormat=xml,replica=2,monitoring.alerts.enabled=yes")
                .attempt();

        assertThat(refused.exitCode()).isNotZero();
        assertThat(refused.output()).contains("logFormat", "replica", "enabled");
    }

    @Test
    void partsAndAlertsCanBeLeftOutAndTheRestLabelled() {
        Chart chart = Chart.render(
                "--set",
                "monitoring.dashboard.enabled=false,monitoring.alerts.disabled={RingfortRequestsSlow},monitoring.labels.release=stack");

        assertThat(chart.all("ConfigMap")).isEmpty();
        assertThat(chart.rules().findValuesAsText("alert"))
                .contains("RingfortMemberDown")
                .doesNotContain("RingfortRequestsSlow");
        assertThat(chart.all("PodMonitor"))
                .map(monitor -> monitor.at("/metadata/labels/release").asText())
                .containsExactly("stack", "stack");
    }

    @Test
    void everyAlertFiresForItsCauseAndIsDocumented() throws IOException {
        String cases = "e2e/src/test/resources/alerts-test.yaml";
        List<String> alerts = Pattern.compile("alert: (\\w+)")
                .matcher(Files.readString(Path.of(Chart.FOLDER, "files/alerts.yaml")))
                .results()
                .map(found -> found.group(1))
                .toList();

        assertThat(Program.of("promtool", "test", "rules", cases).run()).contains("SUCCESS");
        assertThat(Files.readString(Path.of(cases))).contains(alerts);
        assertThat(Files.readString(Path.of("docs/monitoring.md"))).contains(alerts);
    }
}
