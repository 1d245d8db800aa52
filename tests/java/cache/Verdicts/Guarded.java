package pen;

public class Guarded {
    protected void touch() {}

    public void greet() {}
}
