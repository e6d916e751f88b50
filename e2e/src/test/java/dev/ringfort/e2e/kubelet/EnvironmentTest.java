package dev.ringfort.e2e.kubelet;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EnvironmentTest {
    private final Environment environment = new Environment(Map.of("IP", "10.244.0.1", "ODD", "$(IP)\\"));

    @ParameterizedTest
    @CsvSource({"$(IP):9042, 10.244.0.1:9042", "$(UNSET), $(UNSET)", "$$(IP), $(IP)", "$IP, $IP", "$(ODD), $(IP)\\"})
    void referencesExpandAsInKubernetes(String text, String expanded) {
        assertThat(environment.expand(text)).isEqualTo(expanded);
    }
}
