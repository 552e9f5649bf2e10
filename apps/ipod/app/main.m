// The view, its display link and its touches. All else is in the static library.
#import <OpenGLES/EAGL.h>
#import <OpenGLES/EAGLDrawable.h>
#import <OpenGLES/ES2/gl.h>
#import <QuartzCore/QuartzCore.h>
#import <UIKit/UIKit.h>
#include <dlfcn.h>
#include <stdlib.h>

#include "grapnel.h"

const void *grapnel_find_gl(const char *name) {
    return dlsym(RTLD_DEFAULT, name);
}

// Rust's hash maps seed themselves with this, which came with iOS 8.
int CCRandomGenerateBytes(void *bytes, size_t count) {
    arc4random_buf(bytes, count);
    return 0;
}

void grapnel_alert(const char *words) {
    [[[UIAlertView alloc] initWithTitle:nil
                                message:[NSString stringWithUTF8String:words]
                               delegate:nil
                      cancelButtonTitle:nil
                      otherButtonTitles:nil] show];
}

@interface GameView : UIView
- (void)setActive:(BOOL)active;
@end

@implementation GameView {
    EAGLContext *context;
    CADisplayLink *link;
    GLuint framebuffer, renderbuffer;
    GLint width, height;
    BOOL started;
}

+ (Class)layerClass {
    return [CAEAGLLayer class];
}

- (id)initWithFrame:(CGRect)frame {
    if (!(self = [super initWithFrame:frame])) return nil;
    self.multipleTouchEnabled = YES;
    self.layer.opaque = YES;
    // A pixel for each point: the profile's 480 x 320, which the display doubles for nothing.
    self.contentScaleFactor = 1;
    context = [[EAGLContext alloc] initWithAPI:kEAGLRenderingAPIOpenGLES2];
    [EAGLContext setCurrentContext:context];
    glGenFramebuffers(1, &framebuffer);
    glGenRenderbuffers(1, &renderbuffer);

    UITapGestureRecognizer *tap = [[UITapGestureRecognizer alloc] initWithTarget:self action:@selector(screenshot:)];
    tap.numberOfTouchesRequired = 3;
    // The game hears of every touch at once, whatever becomes of the gesture.
    tap.delaysTouchesEnded = NO;
    tap.cancelsTouchesInView = NO;
    [self addGestureRecognizer:tap];
    return self;
}

- (void)screenshot:(UITapGestureRecognizer *)sender {
    // There is no link in the background, where GL may not be called.
    if (link) grapnel_screenshot();
}

- (void)layoutSubviews {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    [context renderbufferStorage:GL_RENDERBUFFER fromDrawable:(CAEAGLLayer *)self.layer];
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, renderbuffer);
    glGetRenderbufferParameteriv(GL_RENDERBUFFER, GL_RENDERBUFFER_WIDTH, &width);
    glGetRenderbufferParameteriv(GL_RENDERBUFFER, GL_RENDERBUFFER_HEIGHT, &height);
}

// The system ends an app that calls GL in the background.
- (void)setActive:(BOOL)active {
    if (active && !started) {
        started = YES;
        NSString *bundle = [[NSBundle mainBundle] bundlePath];
        NSArray *documents = NSSearchPathForDirectoriesInDomains(NSDocumentDirectory, NSUserDomainMask, YES);
        grapnel_start([bundle fileSystemRepresentation], [[documents lastObject] fileSystemRepresentation]);
    }
    grapnel_set_active(active);
    [link invalidate];
    link = active ? [CADisplayLink displayLinkWithTarget:self selector:@selector(step:)] : nil;
    [link addToRunLoop:[NSRunLoop mainRunLoop] forMode:NSRunLoopCommonModes];
    glFinish();
}

- (void)step:(CADisplayLink *)sender {
    if (width == 0) return;
    grapnel_frame(sender.timestamp, framebuffer, width, height);
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    [context presentRenderbuffer:GL_RENDERBUFFER];
}

- (void)report:(NSSet *)touches lifted:(bool)lifted {
    for (UITouch *touch in touches) {
        CGPoint at = [touch locationInView:self];
        grapnel_touch((uintptr_t)(__bridge void *)touch, at.x, at.y, width, height, lifted);
    }
}

- (void)touchesBegan:(NSSet *)touches withEvent:(UIEvent *)event { [self report:touches lifted:false]; }
- (void)touchesMoved:(NSSet *)touches withEvent:(UIEvent *)event { [self report:touches lifted:false]; }
- (void)touchesEnded:(NSSet *)touches withEvent:(UIEvent *)event { [self report:touches lifted:true]; }
- (void)touchesCancelled:(NSSet *)touches withEvent:(UIEvent *)event { [self report:touches lifted:true]; }

@end

@interface GameDelegate : UIResponder <UIApplicationDelegate>
@property(strong, nonatomic) UIWindow *window;
@end

@implementation GameDelegate {
    GameView *view;
}

- (BOOL)application:(UIApplication *)application didFinishLaunchingWithOptions:(NSDictionary *)options {
    application.idleTimerDisabled = YES;
    self.window = [[UIWindow alloc] initWithFrame:[[UIScreen mainScreen] bounds]];
    view = [[GameView alloc] initWithFrame:self.window.bounds];
    view.autoresizingMask = UIViewAutoresizingFlexibleWidth | UIViewAutoresizingFlexibleHeight;
    UIViewController *controller = [[UIViewController alloc] init];
    controller.view = view;
    self.window.rootViewController = controller;
    [self.window makeKeyAndVisible];
    return YES;
}

- (void)applicationDidBecomeActive:(UIApplication *)application { [view setActive:YES]; }
- (void)applicationWillResignActive:(UIApplication *)application { [view setActive:NO]; }

@end

int main(int argc, char *argv[]) {
    @autoreleasepool {
        return UIApplicationMain(argc, argv, nil, NSStringFromClass([GameDelegate class]));
    }
}
