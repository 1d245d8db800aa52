package pen;

public class Exposed {
    public void touch() {}
}
