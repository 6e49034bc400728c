package services;

import java.lang.annotation.*;

@Limits.ConfigurationProperties
public class Limits {
    @Retention(RetentionPolicy.RUNTIME)
    public @interface ConfigurationProperties {}

    private int width = 3;

    public int getWidth() {
        return width;
    }

    public void setWidth(int width) {
        this.width = width;
    }
}
