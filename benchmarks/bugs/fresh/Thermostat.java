package fresh;

public class Thermostat {
  private final int tolerance;
  private int target;
  private boolean heating;
  private int starts;

  public Thermostat(int target, int tolerance) {
    if (tolerance < 0 || tolerance > 10) {
      throw new IllegalArgumentException("tolerance out of range");
    }
    this.tolerance = tolerance;
    setTarget(target);
  }

  public void setTarget(int degrees) {
    target = Math.max(5, Math.min(30, degrees));
  }

  public void report(int degrees) {
    if (!heating && degrees < target - tolerance) {
      heating = true;
      starts++;
    } else if (degrees >= target + tolerance) {
      // bug: } else if (degrees >= target) {
      heating = false;
    }
  }

  public void switchOff() {
    heating = false;
    // bug: heating = !heating;
  }

  public int targetInFahrenheit() {
    return target * 9 / 5 + 32;
    // bug: return target / 5 * 9 + 32;
  }

  public int getTarget() {
    return target;
  }

  public boolean isHeating() {
    return heating;
  }

  public int getStarts() {
    return starts;
  }
}
