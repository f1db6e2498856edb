#ifndef UI_WIDGET_H
#define UI_WIDGET_H

#include <string>

UI_NAMESPACE_BEGIN

namespace ui {

constexpr int kMargin = 4;

using Handler = std::function<void()>;

/// Something on the screen.
class LIB_API Widget : Base {
    Q_OBJECT
    void layout();

public:
    explicit Widget(std::string title) : title_(title) {}
    ~Widget();

    /// Draws the widget and its children.
    [[nodiscard]] virtual bool paint(Canvas& canvas,
                                     int depth) const {
        return canvas.draw(title_, depth);
    }

    bool operator<(const Widget& other) const;
    const std::string& title() const { return title_; }

protected:
    struct Frame {
        int area() { return width * height; }
        int width, height;
    };

private:
    static constexpr int kLimit = 9;
    std::string title_;
};

enum class Align { Left, Right };

/// The larger of two values.
template <typename T>
T larger(T left, T right) {
    return left < right ? right : left;
}

inline void Widget::layout() {
    resize(kMargin);
}

static int next_id() { return 1; }

}  // namespace ui

#endif
