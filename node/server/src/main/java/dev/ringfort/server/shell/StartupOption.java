package dev.ringfort.server.shell;

import com.datastax.oss.driver.api.core.CqlSessionBuilder;
import com.datastax.oss.driver.api.core.config.DriverConfigLoader;
import com.datastax.oss.driver.api.core.context.DriverContext;
import com.datastax.oss.driver.api.core.session.ProgrammaticArguments;
import com.datastax.oss.driver.internal.core.context.DefaultDriverContext;
import java.util.HashMap;
import java.util.Map;

/** Builds a driver session whose connections begin with one more option, for which the driver has no setting. */
public final class StartupOption extends CqlSessionBuilder {
    private final String name;
    private final String value;

    public StartupOption(String name, String value) {
        this.name = name;
        this.value = value;
    }

    @Override
    protected DriverContext buildContext(DriverConfigLoader configuration, ProgrammaticArguments arguments) {
        return new DefaultDriverContext(configuration, arguments) {
            @Override
            public Map<String, String> getStartupOptions() {
                Map<String, String> options = new HashMap<>(super.getStartupOptions());
                options.put(name, value);
                return options;
            }
        };
    }
}
