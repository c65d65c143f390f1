use glam::{Quat, Vec3};
use hammerite_state::messages::SentPose;
use hammerite_state::{Motion, Pose};

fn at(x: f32) -> Pose {
    Pose { position: Vec3::X * x, rotation: Quat::IDENTITY }
}

fn motion(poses: &[(f64, f32)]) -> Motion {
    let mut motion = Motion::default();
    for &(time, x) in poses {
        motion.add(time, at(x));
    }
    motion
}

#[test]
fn poses_are_blended_in_the_order_of_their_times() {
    let mut motion = motion(&[(3.0, 6.0), (1.0, 0.0), (2.0, 2.0)]);
    let shown = [0.5, 1.5, 2.5, 3.5, 4.0].map(|time| motion.advance(time));
    assert_eq!(shown, [None, Some(at(1.0)), Some(at(4.0)), Some(at(6.0)), None]);
}

#[test]
fn a_late_pose_does_not_move_what_has_come_to_rest() {
    let mut motion = motion(&[(2.0, 2.0)]);
    motion.advance(3.0);
    motion.add(1.0, at(1.0));
    assert_eq!(motion.advance(3.1), None);
}

#[test]
fn a_teleport_is_not_shown_in_between() {
    assert_eq!(motion(&[(1.0, 0.0), (1.05, 50.0)]).advance(1.04), Some(at(0.0)));
}

#[test]
fn a_pose_survives_being_sent_unless_it_is_impossible() {
    let pose = Pose { position: Vec3::new(1.0, -2.5, 1000.0), rotation: Quat::from_rotation_y(1.0) };
    let received = SentPose::new(1, pose).pose().unwrap();
    assert!(received.position == pose.position && received.rotation.abs_diff_eq(pose.rotation, 1e-4));
    assert_eq!(SentPose::new(1, at(f32::NAN)).pose(), None);
}
