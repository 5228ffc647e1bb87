// The little of Foundation that examples/metal-host uses, so that clang can check that example where there is no SDK.
#pragma once

typedef unsigned long NSUInteger;
typedef bool BOOL;
#define YES true
#define NO false
#define nil nullptr

@protocol NSObject
@end

__attribute__((objc_root_class))
@interface NSObject <NSObject>
+ (instancetype)new;
@end

@interface NSString : NSObject
+ (instancetype)stringWithUTF8String:(const char *)text;
@property(readonly) const char *UTF8String;
@end

@interface NSArray<Element> : NSObject
@property(readonly) Element firstObject;
@end

@interface NSError : NSObject
@property(readonly) NSString *localizedDescription;
@end

@interface NSURL : NSObject
+ (NSURL *)fileURLWithPath:(NSString *)path;
@end
